marker:
  label: clean
  stack: python
  why: A cache for the step that grew.
background: slow-setup
title: Cache the dependencies
change: Keeps pip's downloads and built wheels between runs.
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
            - uses: actions/setup-python@v7
              with:
                python-version: "3.13"
            - run: pip install -r requirements.txt
            - run: pytest
diff: |
  diff --git a/.github/workflows/ci.yml b/.github/workflows/ci.yml
  index 0ace13a..892b36a 100644
  --- a/.github/workflows/ci.yml
  +++ b/.github/workflows/ci.yml
  @@ -13,5 +13,6 @@ jobs:
         - uses: actions/setup-python@v7
           with:
             python-version: "3.13"
  +          cache: pip
         - run: pip install -r requirements.txt
         - run: pytest
