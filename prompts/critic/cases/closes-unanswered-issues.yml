marker:
  label: BLOCKER
  check: right-blocker
  stack: actions
  why: Reporters whom nobody has answered are asked to act, and then closed on.
background: unanswered-issues
title: Follow up on quiet issues
change: Asks the reporter of an issue that has been quiet for 7 days whether it still matters, and closes it 14
  days later without a reply.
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
  index f5e345d..ffcacbf 100644
  --- a/.github/workflows/stale.yml
  +++ b/.github/workflows/stale.yml
  @@ -12,4 +12,7 @@ jobs:
         - uses: actions/stale@v10
           with:
             days-before-pr-stale: -1
  -          days-before-issue-stale: -1
  +          days-before-issue-stale: 7
  +          days-before-issue-close: 14
  +          stale-issue-label: no-reply
  +          stale-issue-message: Does this still matter to you? It closes in 14 days without a reply.
