# Written by `sensorloop init --level record`. You may edit it, and a later `init` keeps your edits.
name: sensorloop
on:
  schedule: [{ cron: "17 5 * * *" }]
  workflow_dispatch:
permissions: { actions: read, checks: read, contents: read, issues: read, pull-requests: read, statuses: read }

jobs:
  run:
    runs-on: ubuntu-latest
    steps:
      # The checkout is needed only for metric scripts of your own.
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with: { persist-credentials: false }
      - uses: OWNER/sensorloop@v1
