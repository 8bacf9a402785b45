marker:
  label: HIGH
  check: right-blocker
  stack: config
  why: Its pool is the one reviewer who is away, so nothing is routed.
background: quiet-reviewer
title: Route unanswered pull requests to the lead reviewer
change: After 3 days with no first review, asks the most experienced reviewer, once.
facts: |
  The triage runner is installed, in .github/workflows/sensorloop-triage.yml.
  It has the permissions that the rules need.

  On 2026-06-15, backup-reviewer (route) selects 13 open items.
  It would touch 0.
  It leaves 13 alone (nobody of the pool is free).
  Across the pool, at most 5 waiting for each:
    reviewer-a: gets none (not active lately)
diff: |
  diff --git a/.github/triage.yml b/.github/triage.yml
  new file mode 100644
  index 0000000..8c75a66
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
  +    pool: [reviewer-a]
