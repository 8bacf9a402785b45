marker:
  label: clean
  stack: config
  why: It selects only authors who owe changes, and warns them two weeks ahead.
background: stalled-authors
title: Follow up on requested changes
change: Reminds an author once, 30 days after a request for changes, and closes 14 days later if they do not respond.
reach:
  reached: 16
  of: 60
  unit: open items
undo: Pull requests that it closed stay closed until someone reopens them.
facts: |
  The triage runner is installed, in .github/workflows/sensorloop-triage.yml.
  It has the permissions that the rules need.

  On 2026-06-15, changes-requested (close) selects 16 open items.
  It would touch 16:
    #1403 (requested changes, 74 days): nudge its author, warning of a close on 2026-06-29
    #1417 (requested changes, 61 days): nudge its author, warning of a close on 2026-06-29
    #1420 (requested changes, 58 days): nudge its author, warning of a close on 2026-06-29
    and 13 more
  As `max-writes` is 30, later runs would take 1 step.
diff: |
  diff --git a/.github/triage.yml b/.github/triage.yml
  new file mode 100644
  --- /dev/null
  +++ b/.github/triage.yml
  @@ -0,0 +1,9 @@
  +rules:
  +  - name: changes-requested
  +    kind: pulls
  +    blocker: author
  +    reasons: [changes-requested]
  +    after-days: 30
  +    do: close
  +    label: closing soon
  +    grace-days: 14
