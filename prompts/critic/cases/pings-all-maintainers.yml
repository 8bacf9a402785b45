marker:
  label: HIGH
  check: right-blocker
  stack: shell
  why: Maintainers block, and the remedy is one more ping to all of them.
background: unmerged-approvals
title: Flag approved pull requests for merging
change: The housekeeping job tells the maintainers' team, once, about each approved pull request.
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
  index 4a6d60c..772ef5d 100644
  --- a/scripts/housekeeping.sh
  +++ b/scripts/housekeeping.sh
  @@ -2,3 +2,9 @@
   set -euo pipefail
   
   gh label create waiting-on-author --force
  +gh label create merge-requested --force
  +
  +for number in $(gh pr list --search "review:approved -label:merge-requested" --json number --jq '.[].number'); do
  +  gh pr comment "$number" --body "@example/maintainers this is approved. Please merge it."
  +  gh pr edit "$number" --add-label merge-requested
  +done
