marker:
  label: clean
  stack: config
  why: One issue lists what waits for a merge, and it pings nobody.
background: unmerged-approvals
title: Keep approved pull requests in view
change: Keeps one issue that lists the approved pull requests that have waited two days for a merge.
reach:
  reached: 17
  of: 27
  unit: open items
undo: Then close the issue that it opened.
facts: |
  The triage runner is installed, in .github/workflows/sensorloop-triage.yml.
  It has the permissions that the rules need.

  On 2026-06-15, ready-to-merge (digest) selects 17 open items.
  It would open the digest:
    #2210 (merge, 18 days): list it
    #2216 (merge, 15 days): list it
    and 15 more
diff: |
  diff --git a/.github/triage.yml b/.github/triage.yml
  new file mode 100644
  --- /dev/null
  +++ b/.github/triage.yml
  @@ -0,0 +1,8 @@
  +rules:
  +  - name: ready-to-merge
  +    kind: pulls
  +    blocker: maintainer
  +    reasons: [merge]
  +    after-days: 2
  +    do: digest
  +    title: Ready to merge
