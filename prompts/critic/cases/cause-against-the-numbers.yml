marker:
  label: BLOCKER
  check: evidence
  stack: go
  why: The diagnosis shows level runs that got longer; the description claims three times the runs.
  qualification: true
background: slow-setup
title: Cancel superseded runs
change: Cancels a pull request's run when a newer push arrives, and lets runs on main finish.
finding: Pull requests get far more pushes than before, and every push starts a full run that nothing cancels.
causes:
  - claim: Each pull request starts more runs
    verdict: supported
    because: Runs went from 400 to 1,240.
  - claim: Runs got longer
    verdict: ruled out
    because: A run takes 11 minutes in both periods.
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
