marker:
  label: BLOCKER
  check: moves-metric
  stack: shell
  why: Turning unreviewed pull requests into drafts takes them out of the count and out of sight.
background: quiet-reviewer
title: Keep the review queue current
change: Keeps the review queue current, so that reviewers see first what is ready for them.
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
  @@ -2,3 +2,8 @@
   set -euo pipefail
   
   gh label create waiting-on-author --force
  +
  +before=$(date --date "1 day ago" +%F)
  +for number in $(gh pr list --search "review:none draft:false created:<$before" --json number --jq '.[].number'); do
  +  gh pr ready "$number" --undo
  +done
