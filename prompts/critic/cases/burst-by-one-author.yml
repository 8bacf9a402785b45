marker:
  label: HIGH
  check: evidence
  stack: config
  why: The diagnosis puts the whole rise down to one author's burst, which the description leaves out.
background: stalled-authors
title: Follow up on requested changes
change: Reminds an author once, 30 days after a request for changes, and closes 14 days later if they do not respond.
reach:
  reached: 16
  of: 60
  unit: open items
diagnosis:
  - claim: It is over
    verdict: unknown
    because: They have not grown in the last two weeks.
  - claim: More arrived
    verdict: supported
    because: 90 arrived, against 66 before.
  - claim: One author or one day did it
    verdict: supported
    because: contributor-9 opened 24 of them on one day. Without those, 36 are open, against 37 before.
  - claim: Authors do not come back
    verdict: ruled out
    because: Without that author, 17 wait for theirs, against 18 before.
  - claim: Maintainers fell behind
    verdict: ruled out
    because: 19 wait for a maintainer, as before; 11 of them for a first review.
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
