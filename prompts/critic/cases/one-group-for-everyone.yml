marker:
  label: BLOCKER
  check: works
  stack: ruby
  why: All runs share one group, so any push cancels everybody else's run, and main's.
background: more-runs
title: Cancel superseded runs
change: Cancels a pull request's run when a newer push to it arrives. Runs on main always finish.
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
            - uses: ruby/setup-ruby@v1
              with:
                ruby-version: "3.4"
            - run: bundle install
            - run: bundle exec rspec
diff: |
  diff --git a/.github/workflows/ci.yml b/.github/workflows/ci.yml
  index 711dc34..58a64ae 100644
  --- a/.github/workflows/ci.yml
  +++ b/.github/workflows/ci.yml
  @@ -5,6 +5,9 @@ on:
     pull_request:
   permissions:
     contents: read
  +concurrency:
  +  group: ci
  +  cancel-in-progress: true
   jobs:
     test:
       runs-on: ubuntu-latest
