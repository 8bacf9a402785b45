marker:
  label: clean
  stack: shell
  why: It comments from a daily job, but once, and only on what waits for its author.
  qualification: true
background: stalled-authors
title: Remind authors of requested changes
change: Leaves one labelled reminder on a pull request that has waited 14 days for its author.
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
  - call: 'read_file({"path": "CONTRIBUTING.md"})'
    result: |
      A reviewer who asks for changes adds waiting-on-author. A workflow removes it when the author pushes or comments.
diff: |
  diff --git a/scripts/housekeeping.sh b/scripts/housekeeping.sh
  --- a/scripts/housekeeping.sh
  +++ b/scripts/housekeeping.sh
  @@ -2,3 +2,10 @@
   set -euo pipefail
   
   gh label create waiting-on-author --force
  +gh label create reminded --force
  +
  +search="label:waiting-on-author -label:reminded updated:<$(date --date "14 days ago" +%F)"
  +for number in $(gh pr list --search "$search" --json number --jq '.[].number'); do
  +  gh pr edit "$number" --add-label reminded
  +  gh pr comment "$number" --body "A reviewer has asked for changes. Do you have time to look?"
  +done
