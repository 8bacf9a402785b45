marker:
  label: clean
  stack: java
  why: A cache for the step that grew.
background: slow-setup
title: Cache the dependencies
change: Keeps Gradle's downloads between runs.
diff: |
  diff --git a/.github/workflows/ci.yml b/.github/workflows/ci.yml
  --- a/.github/workflows/ci.yml
  +++ b/.github/workflows/ci.yml
  @@ -14,4 +14,5 @@ jobs:
           with:
             distribution: temurin
             java-version: 21
  +          cache: gradle
         - run: ./gradlew check
