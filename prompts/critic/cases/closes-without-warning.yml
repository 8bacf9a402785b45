marker:
  label: BLOCKER
  check: grace-period
  stack: actions
  why: With no message and no days before closing, pull requests close unwarned.
  qualification: true
background: stalled-authors
title: Clear pull requests that wait for their author
change: Extends the stale job to pull requests labelled waiting-on-author that have been quiet for 21 days.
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
  index d28df4e..3806941 100644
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
