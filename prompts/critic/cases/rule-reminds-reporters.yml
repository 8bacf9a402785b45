marker:
  label: clean
  stack: config
  why: It selects only issues whose reporter has not replied since the label, and warns 14 days ahead.
background: missing-details
title: Follow up on issues that need details
change: Reminds a reporter once, 21 days after a request for details, and closes the issue 14 days later if they
  do not reply.
reach:
  reached: 44
  of: 212
  unit: open items
undo: Issues that it closed stay closed until someone reopens them.
facts: |
  The triage runner is installed, in .github/workflows/sensorloop-triage.yml.
  It has the permissions that the rules need.

  On 2026-06-15, needs-details (close) selects 44 open items.
  It would touch 44:
    #640 (label needs-info, 63 days): nudge its author, warning of a close on 2026-06-29
    #652 (label needs-info, 58 days): nudge its author, warning of a close on 2026-06-29
    and 42 more
diff: |
  diff --git a/.github/triage.yml b/.github/triage.yml
  new file mode 100644
  --- /dev/null
  +++ b/.github/triage.yml
  @@ -0,0 +1,10 @@
  +rules:
  +  - name: needs-details
  +    kind: issues
  +    blocker: author
  +    reasons: [label]
  +    after-days: 21
  +    do: close
  +    label: closing soon
  +    grace-days: 14
  +    message: We still need the details asked for above. Please add them here.
