marker:
  label: clean
  stack: java
  why: A cache for the step that grew.
background: slow-setup
title: Cache the dependencies
change: Keeps Gradle's downloads between runs.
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
            - uses: actions/setup-java@v5
              with:
                distribution: temurin
                java-version: 21
            - run: ./gradlew check
diff: |
  diff --git a/.github/workflows/ci.yml b/.github/workflows/ci.yml
  index 8667ca8..81564bc 100644
  --- a/.github/workflows/ci.yml
  +++ b/.github/workflows/ci.yml
  @@ -14,4 +14,5 @@ jobs:
           with:
             distribution: temurin
             java-version: 21
  +          cache: gradle
         - run: ./gradlew check
