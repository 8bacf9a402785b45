# Save as .github/workflows/sensorloop.yml. It needs no secret, and writes nothing but one issue.
name: sensorloop

on:
  schedule: [{ cron: "17 5 * * *" }]
  workflow_dispatch:

permissions: {}

concurrency: sensorloop-daily # two runs at once could each open an issue

jobs:
  run:
    runs-on: ubuntu-latest
    permissions: { actions: read, checks: read, contents: read, issues: read, pull-requests: read, statuses: read }
    steps:
      - uses: OWNER/sensorloop@v1

  # Keeps one status issue, and comments there only when there is news. It has no model key and no checkout.
  notify:
    needs: run
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      issues: write
    steps:
      - uses: OWNER/sensorloop/notify@v1
