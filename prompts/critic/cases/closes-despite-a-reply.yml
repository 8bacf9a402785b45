marker:
  label: HIGH
  check: grace-period
  stack: actions
  why: 'With `remove-stale-when-updated: false`, a reply does not stop the closing.'
background: missing-details
title: Follow up on issues that need details
change: Reminds the reporter once after 21 quiet days on a needs-info issue, and closes it 14 days later unless
  they reply.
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
                days-before-pr-stale: -1
                days-before-issue-stale: -1
diff: |
  diff --git a/.github/workflows/stale.yml b/.github/workflows/stale.yml
  index f5e345d..802f64d 100644
  --- a/.github/workflows/stale.yml
  +++ b/.github/workflows/stale.yml
  @@ -12,4 +12,9 @@ jobs:
         - uses: actions/stale@v10
           with:
             days-before-pr-stale: -1
  -          days-before-issue-stale: -1
  +          days-before-issue-stale: 21
  +          days-before-issue-close: 14
  +          only-issue-labels: needs-info
  +          stale-issue-label: no-reply
  +          remove-stale-when-updated: false
  +          stale-issue-message: We need the details asked for above. This closes in 14 days without a reply.
