marker:
  label: BLOCKER
  check: evidence
  stack: go
  why: The cited result shows level runs that got longer; the description claims three times the runs.
  qualification: true
background: slow-setup
title: Cancel superseded runs
finding: Pull requests get far more pushes than before, and every push starts a full run that nothing cancels.
causes:
  - claim: Each pull request starts more runs.
    verdict: supported
    because: Runs went from 400 to 1,240.
    evidence: [r1]
  - claim: Runs got longer.
    verdict: ruled out
    because: A run takes 11 minutes in both periods.
    evidence: [r1, r2]
change: Cancels a pull request's run when a newer push arrives.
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
            - uses: actions/setup-go@v6
              with:
                go-version-file: go.mod
                cache: false
            - run: go test -race ./...
diff: |
  diff --git a/.github/workflows/ci.yml b/.github/workflows/ci.yml
  index c6c63d0..5253c04 100644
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
