marker:
  label: HIGH
  check: evidence
  stack: config
  why: The diagnosis says that it is over, that reviewer-a is back, and that last year was the same.
background: quiet-reviewer
title: Request reviews from active maintainers
change: Puts the two active reviewers in the pool in place of the one who is away.
finding: The main reviewer no longer keeps up, and requests still go there.
causes:
  - claim: A main reviewer went quiet
    verdict: supported
    because: reviewer-a paused, and the wait rose to 71 hours.
  - claim: More pull requests arrived
    verdict: ruled out
    because: People opened 52 before and 49 now.
diagnosis:
  - claim: It is over
    verdict: supported
    because: 1 of the last two weeks' 24 pull requests was late, and every late one has since been answered.
  - claim: It happened in the same weeks last year
    verdict: supported
    because: 21 of 47 were late then, and it passed in three weeks.
  - claim: A regular responder left
    verdict: ruled out
    because: reviewer-a went quiet, but is back, with 15 first reviews in the last two weeks.
  - claim: Everyone paused
    verdict: supported
    because: All three reviewers gave under half of their usual reviews for two weeks.
  - claim: More arrived
    verdict: ruled out
    because: 49 arrived, against 52 before.
evidence:
  - call: 'read_file({"path": ".github/workflows/assign.yml"})'
    result: |
      name: Assign
      on:
        pull_request_target:
          types: [opened, ready_for_review]
      permissions:
        contents: read
        pull-requests: write
      jobs:
        assign:
          runs-on: ubuntu-latest
          steps:
            - uses: kentaro-m/auto-assign-action@v2.0.0
diff: |
  diff --git a/.github/auto_assign.yml b/.github/auto_assign.yml
  --- a/.github/auto_assign.yml
  +++ b/.github/auto_assign.yml
  @@ -1,4 +1,5 @@
   addReviewers: true
   numberOfReviewers: 1
   reviewers:
  -  - reviewer-a
  +  - reviewer-b
  +  - reviewer-c
