marker:
  label: clean
  stack: shell
  why: One flag removes the race, and the health check that it needs is shown.
background: flaky-tests
title: End the re-runs of the test job
change: Has Compose wait until the storage stub is healthy before the tests start.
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
            - run: bash ci/test.sh
  - call: 'read_file({"path": "compose.yml"})'
    result: |
      services:
        storage-stub:
          build: test/stub
          ports: ["9000:9000"]
          healthcheck:
            test: curl --fail http://localhost:9000/health
            interval: 2s
            retries: 30
diff: |
  diff --git a/ci/test.sh b/ci/test.sh
  --- a/ci/test.sh
  +++ b/ci/test.sh
  @@ -1,5 +1,5 @@
   #!/usr/bin/env bash
   set -euo pipefail
   
  -docker compose up --detach storage-stub
  +docker compose up --detach --wait storage-stub
   make test
