marker:
  label: HIGH
  check: works
  stack: rust
  why: The key holds the run's id and there is no fallback, so the cache is never read.
background: slow-setup
title: Cache the dependencies
change: Keeps the registry and the built dependencies between runs.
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
facts: |
  Adds to .github/workflows/ci.yml: uses actions/cache@v5 (job test)
diff: |
  diff --git a/.github/workflows/ci.yml b/.github/workflows/ci.yml
  index cd3aba9..75695f0 100644
  --- a/.github/workflows/ci.yml
  +++ b/.github/workflows/ci.yml
  @@ -10,4 +10,10 @@ jobs:
       runs-on: ubuntu-latest
       steps:
         - uses: actions/checkout@v7
  +      - uses: actions/cache@v5
  +        with:
  +          path: |
  +            ~/.cargo/registry
  +            target
  +          key: cargo-${{ runner.os }}-${{ github.run_id }}
         - run: cargo test --locked
