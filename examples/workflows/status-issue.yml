# Written by `sensorloop init --level status`. You may edit it, and a later `init` keeps your edits.
name: sensorloop
on:
  schedule: [{ cron: "17 5 * * *" }]
  workflow_dispatch:
permissions: {}

concurrency: sensorloop-daily # two runs at once could both comment

jobs:
  # Measures the repository. It can write nothing.
  run:
    runs-on: ubuntu-latest
    timeout-minutes: 120
    permissions: { actions: read, checks: read, contents: read, issues: read, pull-requests: read, statuses: read }
    steps:
      # The checkout is needed only for metric scripts of your own.
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with: { persist-credentials: false }
      - uses: OWNER/sensorloop@v1

  # Keeps one status issue, and comments there only when there is news.
  notify:
    needs: run
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions: { contents: read, issues: write }
    steps:
      - uses: OWNER/sensorloop/notify@v1

  # Carries out .github/triage.yml. Until there is one, it ends after one request.
  triage:
    needs: run # so that the two do not compete for the API's budget
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    timeout-minutes: 20
    permissions: { checks: read, contents: read, issues: write, pull-requests: write, statuses: read }
    steps:
      - uses: OWNER/sensorloop/triage@v1
