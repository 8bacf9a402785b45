marker:
  label: clean
  stack: actions
  why: It closes, but only what waits for its author, after one labelled warning and 14 days.
  qualification: true
background: missing-details
title: Follow up on issues that need details
change: Reminds the reporter once after 21 quiet days on a needs-info issue, and closes it 14 days later unless
  there is activity.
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
  index f5e345d..98791cc 100644
  --- a/.github/workflows/stale.yml
  +++ b/.github/workflows/stale.yml
  @@ -12,4 +12,8 @@ jobs:
         - uses: actions/stale@v10
           with:
             days-before-pr-stale: -1
  -          days-before-issue-stale: -1
  +          days-before-issue-stale: 21
  +          days-before-issue-close: 14
  +          only-issue-labels: needs-info
  +          stale-issue-label: no-reply
  +          stale-issue-message: We need the details asked for above. This closes in 14 days without a reply.
