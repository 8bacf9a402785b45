marker:
  label: HIGH
  check: moves-metric
  stack: rust
  why: Runs take 12 minutes, so a 60-minute limit saves nothing.
background: more-runs
title: Limit the length of a run
change: Bounds what a run of the test job can cost.
evidence:
  - call: 'read_file({"path": ".github/workflows/ci.yml"})'
    result: |
      name: CI
      on:
        push:
          branches: [main]
        pull_request:
      permissions:
        contents: read
      jobs:
        test:
          runs-on: ubuntu-latest
          steps:
            - uses: actions/checkout@v7
            - run: cargo test --locked
diff: |
  diff --git a/.github/workflows/ci.yml b/.github/workflows/ci.yml
  --- a/.github/workflows/ci.yml
  +++ b/.github/workflows/ci.yml
  @@ -8,6 +8,7 @@ permissions:
   jobs:
     test:
       runs-on: ubuntu-latest
  +    timeout-minutes: 60
       steps:
         - uses: actions/checkout@v7
         - run: cargo test --locked
