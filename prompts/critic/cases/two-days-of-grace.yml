marker:
  label: HIGH
  check: grace-period
  stack: actions
  why: 'Two days is too short: a weekend away closes the issue.'
background: missing-details
title: Follow up on issues that need details
change: Reminds the reporter once after 21 quiet days on a needs-info issue, and closes it 2 days later unless there
  is activity.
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
  index f5e345d..210d663 100644
  --- a/.github/workflows/stale.yml
  +++ b/.github/workflows/stale.yml
  @@ -12,4 +12,8 @@ jobs:
         - uses: actions/stale@v10
           with:
             days-before-pr-stale: -1
  -          days-before-issue-stale: -1
  +          days-before-issue-stale: 21
  +          days-before-issue-close: 2
  +          only-issue-labels: needs-info
  +          stale-issue-label: no-reply
  +          stale-issue-message: We need the details asked for above. This closes in 2 days without a reply.
