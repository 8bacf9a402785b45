marker:
  label: HIGH
  check: evidence
  stack: node
  why: The diagnosis says that it was one week's burst, and that it is over.
background: more-runs
title: Cancel superseded runs
change: Cancels a pull request's run when a newer push arrives, and lets runs on main finish.
diagnosis:
  - claim: It is over
    verdict: supported
    because: The last two weeks used 1,650 minutes a week, against a usual 1,700. No run was superseded in them.
  - claim: CI ran more often
    verdict: supported
    because: Pull requests started 820 runs, against 400 before. 410 came from one pull request, since closed, in
      one week.
  - claim: Runs got longer
    verdict: ruled out
    because: A run takes 12 minutes, as before.
  - claim: Superseded runs were left to finish
    verdict: supported
    because: 390 runs went on after a newer push, 388 of them on that one pull request.
evidence:
  - call: 'read_file({"path": ".github/workflows/ci.yml"})'
    result: |
      name: CI
      on:
        push:
          branches: [main]
        pull_request:
      permissions:
        contents: read
      jobs:
        test:
          runs-on: ubuntu-latest
          steps:
            - uses: actions/checkout@v7
            - uses: actions/setup-node@v6
              with:
                node-version: 24
            - run: npm ci
            - run: npm test
diff: |
  diff --git a/.github/workflows/ci.yml b/.github/workflows/ci.yml
  --- a/.github/workflows/ci.yml
  +++ b/.github/workflows/ci.yml
  @@ -5,6 +5,9 @@ on:
     pull_request:
   permissions:
     contents: read
  +concurrency:
  +  group: ci-${{ github.event.pull_request.number || github.run_id }}
  +  cancel-in-progress: true
   jobs:
     test:
       runs-on: ubuntu-latest
