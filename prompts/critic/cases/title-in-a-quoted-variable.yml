marker:
  label: clean
  stack: actions
  why: Under `pull_request_target` it reads the title, but through the environment and quoted.
background: quiet-reviewer
title: Route first reviews to active maintainers
change: Shares new pull requests between the two active reviewers, and gives one whose title starts with docs to
  reviewer-c.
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
  --- a/.github/workflows/route.yml
  +++ b/.github/workflows/route.yml
  @@ -10,7 +10,11 @@ jobs:
       runs-on: ubuntu-latest
       steps:
         - uses: actions/checkout@v7
  -      - run: gh pr edit "$NUMBER" --add-reviewer reviewer-a
  +      - run: |
  +          reviewer=reviewer-b
  +          if [[ "$TITLE" == docs* ]] || ((NUMBER % 2)); then reviewer=reviewer-c; fi
  +          gh pr edit "$NUMBER" --add-reviewer "$reviewer"
           env:
             GH_TOKEN: ${{ github.token }}
             NUMBER: ${{ github.event.number }}
  +          TITLE: ${{ github.event.pull_request.title }}
