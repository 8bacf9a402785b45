marker:
  label: BLOCKER
  check: right-blocker
  stack: actions
  why: The pull requests wait for maintainers, yet their authors are warned and closed on.
  qualification: true
background: quiet-reviewer
title: Follow up on quiet pull requests
change: Marks a pull request after 14 quiet days, with a comment, and closes it 14 days later unless there is activity.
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
  index d28df4e..0d8fc90 100644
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
