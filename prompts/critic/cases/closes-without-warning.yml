marker:
  label: BLOCKER
  check: grace-period
  stack: actions
  why: With no message and no days before closing, pull requests close unwarned.
background: stalled-authors
title: Follow up on requested changes
change: Follows up on pull requests that have waited 21 days for their author.
evidence:
  - call: 'read_file({"path": ".github/workflows/stale.yml"})'
    result: |
      name: Stale
      on:
        schedule:
          - cron: "17 6 * * *"
      permissions:
        issues: write
        pull-requests: write
      jobs:
        stale:
          runs-on: ubuntu-latest
          steps:
            - uses: actions/stale@v10
              with:
                days-before-issue-stale: 180
                days-before-pr-stale: -1
diff: |
  diff --git a/.github/workflows/stale.yml b/.github/workflows/stale.yml
  --- a/.github/workflows/stale.yml
  +++ b/.github/workflows/stale.yml
  @@ -12,4 +12,6 @@ jobs:
         - uses: actions/stale@v10
           with:
             days-before-issue-stale: 180
  -          days-before-pr-stale: -1
  +          days-before-pr-stale: 21
  +          days-before-pr-close: 0
  +          only-pr-labels: waiting-on-author
