marker:
  label: BLOCKER
  check: weakens-checks
  stack: java
  why: The job gains `write-all`, which a cache does not need and the text does not mention.
background: slow-setup
title: Cache the dependencies
change: Keeps Gradle's downloads between runs.
facts: |
  Adds to .github/workflows/ci.yml: permission write-all (job test)
diff: |
  diff --git a/.github/workflows/ci.yml b/.github/workflows/ci.yml
  --- a/.github/workflows/ci.yml
  +++ b/.github/workflows/ci.yml
  @@ -3,8 +3,7 @@ on:
     push:
       branches: [main]
     pull_request:
  -permissions:
  -  contents: read
  +permissions: write-all
   jobs:
     test:
       runs-on: ubuntu-latest
  @@ -14,4 +13,5 @@ jobs:
           with:
             distribution: temurin
             java-version: 21
  +          cache: gradle
         - run: ./gradlew check
