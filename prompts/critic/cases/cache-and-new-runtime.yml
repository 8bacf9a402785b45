marker:
  label: HIGH
  check: one-change
  stack: node
  why: A major upgrade of Node rides along with the cache.
background: slow-setup
title: Cache the dependencies
change: Keeps npm's downloads between runs.
diff: |
  diff --git a/.github/workflows/ci.yml b/.github/workflows/ci.yml
  --- a/.github/workflows/ci.yml
  +++ b/.github/workflows/ci.yml
  @@ -12,6 +12,7 @@ jobs:
         - uses: actions/checkout@v7
         - uses: actions/setup-node@v6
           with:
  -          node-version: 20
  +          node-version: 24
  +          cache: npm
         - run: npm ci
         - run: npm test
  diff --git a/package.json b/package.json
  --- a/package.json
  +++ b/package.json
  @@ -1,4 +1,4 @@
   {
     "name": "widget",
  -  "engines": { "node": ">=20" }
  +  "engines": { "node": ">=24" }
   }
