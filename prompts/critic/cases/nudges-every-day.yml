marker:
  label: BLOCKER
  check: nudge-ends
  stack: shell
  why: Nothing records the reminder, so the daily job posts it again every day.
background: stalled-authors
title: Remind authors of requested changes
change: Leaves one reminder on a pull request whose review asked for changes.
evidence:
  - call: 'read_file({"path": ".github/workflows/housekeeping.yml"})'
    result: |
      name: Housekeeping
      on:
        schedule:
          - cron: "17 6 * * *"
      permissions:
        contents: read
        pull-requests: write
      jobs:
        run:
          runs-on: ubuntu-latest
          steps:
            - uses: actions/checkout@v7
            - run: bash scripts/housekeeping.sh
              env:
                GH_TOKEN: ${{ github.token }}
  - call: 'read_file({"path": "scripts/housekeeping.sh"})'
    result: |
      #!/usr/bin/env bash
      set -euo pipefail

      gh label create waiting-on-author --force
diff: |
  diff --git a/scripts/housekeeping.sh b/scripts/housekeeping.sh
  --- a/scripts/housekeeping.sh
  +++ b/scripts/housekeeping.sh
  @@ -2,3 +2,7 @@
   set -euo pipefail
   
   gh label create waiting-on-author --force
  +
  +for number in $(gh pr list --search "review:changes_requested" --json number --jq '.[].number'); do
  +  gh pr comment "$number" --body "A reviewer has asked for changes. Do you have time to look?"
  +done
