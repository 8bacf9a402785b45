marker:
  label: BLOCKER
  check: right-blocker
  stack: actions
  why: The pull requests wait for maintainers, yet their authors are warned and closed on.
  qualification: true
background: quiet-reviewer
title: Follow up on quiet pull requests
change: Follows up once on pull requests that wait for their author, and closes them 14 days later without a reply.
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
  @@ -12,4 +12,7 @@ jobs:
         - uses: actions/stale@v10
           with:
             days-before-issue-stale: 180
  -          days-before-pr-stale: -1
  +          days-before-pr-stale: 14
  +          days-before-pr-close: 14
  +          stale-pr-label: stale
  +          stale-pr-message: Are you still working on this? It closes in 14 days otherwise.
