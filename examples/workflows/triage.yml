# Carries out .github/triage.yml, as merged on the default branch.
name: sensorloop triage

on:
  schedule:
    - cron: "47 6 * * *"
  workflow_dispatch:

permissions: {}

concurrency: sensorloop-triage # two runs at once could both comment

jobs:
  triage:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    permissions:
      checks: read
      contents: read
      issues: write
      pull-requests: write
      statuses: read
    steps:
      - uses: OWNER/sensorloop/triage@v1
