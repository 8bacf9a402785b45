marker:
  label: HIGH
  check: moves-metric
  stack: config
  why: A label gives no pull request a reviewer.
background: quiet-reviewer
title: Mark pull requests that wait for a first review
change: Labels a pull request after 3 days with no first review, which will shorten the wait.
facts: |
  The triage runner is installed, in .github/workflows/sensorloop-triage.yml.
  It has the permissions that the rules need.

  On 2026-06-15, overdue (label) selects 13 open items.
  It would touch 13:
    #812 (first review, 26 days): add the label overdue
    #819 (first review, 22 days): add the label overdue
    #821 (first review, 21 days): add the label overdue
    #824 (first review, 19 days): add the label overdue
    #825 (first review, 18 days): add the label overdue
    #828 (first review, 16 days): add the label overdue
    #830 (first review, 15 days): add the label overdue
    #833 (first review, 13 days): add the label overdue
    #835 (first review, 11 days): add the label overdue
    #838 (first review, 9 days): add the label overdue
    #841 (first review, 7 days): add the label overdue
    #843 (first review, 6 days): add the label overdue
    and 1 more
diff: |
  diff --git a/.github/triage.yml b/.github/triage.yml
  new file mode 100644
  index 0000000..29b4201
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
