marker:
  label: HIGH
  check: moves-metric
  stack: config
  why: A label gives no pull request a reviewer.
background: quiet-reviewer
title: Attend to unanswered pull requests
change: Makes sure that a pull request with no first review after 3 days gets attention.
facts: |
  The triage runner is installed, in .github/workflows/sensorloop-triage.yml.
  It has the permissions that the rules need.

  On 2026-06-15, overdue (label) selects 13 open items.
  It would touch 13:
    #812 (first review, 26 days): add the label overdue
    #819 (first review, 22 days): add the label overdue
    #821 (first review, 21 days): add the label overdue
    and 10 more
diff: |
  diff --git a/.github/triage.yml b/.github/triage.yml
  new file mode 100644
  --- /dev/null
  +++ b/.github/triage.yml
  @@ -0,0 +1,8 @@
  +rules:
  +  - name: overdue
  +    kind: pulls
  +    blocker: maintainer
  +    reasons: [first-review]
  +    after-days: 3
  +    do: label
  +    label: overdue
