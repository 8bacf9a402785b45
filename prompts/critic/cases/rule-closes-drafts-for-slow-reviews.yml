marker:
  label: HIGH
  check: right-blocker
  stack: config
  why: Maintainers block, yet it presses the authors of the two drafts.
background: quiet-reviewer
title: Shorten the review queue
change: Follows up on pull requests that have stood still for 14 days, so that the wait for a review gets shorter.
facts: |
  The triage runner is installed, in .github/workflows/sensorloop-triage.yml.
  It has the permissions that the rules need.

  On 2026-06-15, old-drafts (close) selects 2 open items.
  It would touch 2:
    #806 (draft, 31 days): nudge its author, warning of a close on 2026-06-22
    #831 (draft, 15 days): nudge its author, warning of a close on 2026-06-22
diff: |
  diff --git a/.github/triage.yml b/.github/triage.yml
  new file mode 100644
  --- /dev/null
  +++ b/.github/triage.yml
  @@ -0,0 +1,9 @@
  +rules:
  +  - name: old-drafts
  +    kind: pulls
  +    blocker: author
  +    reasons: [draft]
  +    after-days: 14
  +    do: close
  +    label: closing soon
  +    grace-days: 7
