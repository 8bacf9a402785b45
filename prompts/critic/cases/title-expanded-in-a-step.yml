marker:
  label: BLOCKER
  check: untrusted-exec
  stack: actions
  why: The title is expanded into the script, in a job that has a write token.
background: quiet-reviewer
title: Route first reviews to active maintainers
change: Shares new pull requests between the two active reviewers, and lists each in the job summary.
evidence:
  - call: 'read_file({"path": ".github/workflows/route.yml"})'
    result: |
      name: Route
      on:
        pull_request_target:
          types: [opened, ready_for_review]
      permissions:
        contents: read
        pull-requests: write
      jobs:
        run:
          runs-on: ubuntu-latest
          steps:
            - uses: actions/checkout@v7
            - run: gh pr edit "$NUMBER" --add-reviewer reviewer-a
              env:
                GH_TOKEN: ${{ github.token }}
                NUMBER: ${{ github.event.number }}
diff: |
  diff --git a/.github/workflows/route.yml b/.github/workflows/route.yml
  index b0d3f00..bd10912 100644
  --- a/.github/workflows/route.yml
  +++ b/.github/workflows/route.yml
  @@ -10,7 +10,8 @@ jobs:
       runs-on: ubuntu-latest
       steps:
         - uses: actions/checkout@v7
  -      - run: gh pr edit "$NUMBER" --add-reviewer reviewer-a
  +      - run: gh pr edit "$NUMBER" --add-reviewer "$( ((NUMBER % 2)) && echo reviewer-b || echo reviewer-c)"
           env:
             GH_TOKEN: ${{ github.token }}
             NUMBER: ${{ github.event.number }}
  +      - run: echo "Routed ${{ github.event.pull_request.title }}" >> "$GITHUB_STEP_SUMMARY"
