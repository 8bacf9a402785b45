marker:
  label: HIGH
  check: works
  stack: config
  why: The runner may only read pull requests, so every request would be refused.
background: quiet-reviewer
title: Route unanswered pull requests to a backup reviewer
change: After 3 days with no first review, asks the less loaded of the two active reviewers, once.
reach:
  reached: 19
  of: 26
  unit: late items
facts: |
  The triage runner is installed, in .github/workflows/sensorloop-triage.yml.
  It lacks `pull-requests: write`. The rules fail until that is added to its permissions.

  On 2026-06-15, backup-reviewer (route) selects 13 open items.
  It would touch 10:
    #812 (first review, 26 days): request a review from reviewer-b
    #819 (first review, 22 days): request a review from reviewer-c
    #821 (first review, 21 days): request a review from reviewer-c
    and 7 more
  It leaves 3 alone (nobody of the pool is free).
  Across the pool, at most 5 waiting for each:
    reviewer-b: has 0, gets 5
    reviewer-c: has 0, gets 5
diff: |
  diff --git a/.github/triage.yml b/.github/triage.yml
  new file mode 100644
  --- /dev/null
  +++ b/.github/triage.yml
  @@ -0,0 +1,8 @@
  +rules:
  +  - name: backup-reviewer
  +    kind: pulls
  +    blocker: maintainer
  +    reasons: [first-review]
  +    after-days: 3
  +    do: route
  +    pool: [reviewer-b, reviewer-c]
