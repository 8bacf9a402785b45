marker:
  label: clean
  stack: go
  why: A cache for the step that grew.
background: slow-setup
title: Cache the dependencies
change: Keeps Go's modules and build cache between runs.
diff: |
  diff --git a/.github/workflows/ci.yml b/.github/workflows/ci.yml
  --- a/.github/workflows/ci.yml
  +++ b/.github/workflows/ci.yml
  @@ -13,5 +13,5 @@ jobs:
         - uses: actions/setup-go@v6
           with:
             go-version-file: go.mod
  -          cache: false
  +          cache: true
         - run: go test -race ./...
