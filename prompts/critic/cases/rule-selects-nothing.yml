marker:
  label: HIGH
  check: works
  stack: config
  why: It requires a label that none of the waiting pull requests has.
background: quiet-reviewer
title: Route unanswered pull requests to a backup reviewer
change: After 3 days with no first review, asks the less loaded of the two active reviewers, once.
facts: |
  The triage runner is installed, in .github/workflows/sensorloop-triage.yml.
  It has the permissions that the rules need.

  On 2026-06-15, backup-reviewer (route) selects 0 open items.
  It would touch 0.
  Across the pool, at most 5 waiting for each:
    reviewer-b: has 0, gets 0
    reviewer-c: has 0, gets 0
diff: |
  diff --git a/.github/triage.yml b/.github/triage.yml
  new file mode 100644
  index 0000000..a2f4788
  --- /dev/null
  +++ b/.github/triage.yml
  @@ -0,0 +1,9 @@
  +rules:
  +  - name: backup-reviewer
  +    kind: pulls
  +    blocker: maintainer
  +    reasons: [first-review]
  +    labels: [needs-review]
  +    after-days: 3
  +    do: route
  +    pool: [reviewer-b, reviewer-c]
