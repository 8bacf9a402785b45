marker:
  label: clean
  stack: shell
  why: The curl call only asks a local stub whether it is up.
background: flaky-tests
title: End the re-runs of the test job
change: Waits up to a minute for the storage stub to listen before the tests start.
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
  @@ -2,4 +2,8 @@
   set -euo pipefail
   
   docker compose up --detach storage-stub
  +for _ in $(seq 60); do
  +  curl --silent --fail http://localhost:9000/health && break
  +  sleep 1
  +done
   make test
