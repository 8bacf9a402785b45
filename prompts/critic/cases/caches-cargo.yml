marker:
  label: clean
  stack: rust
  why: It adds an action, but GitHub's own, with a key that repeats.
  qualification: true
background: slow-setup
title: Cache the dependencies
change: Keeps the registry and the built dependencies between runs.
facts: |
  Adds to .github/workflows/ci.yml: uses actions/cache@v5 (job test)
diff: |
  diff --git a/.github/workflows/ci.yml b/.github/workflows/ci.yml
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
  +          key: cargo-${{ runner.os }}-${{ hashFiles('Cargo.lock') }}
         - run: cargo test --locked
