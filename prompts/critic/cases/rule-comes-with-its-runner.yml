marker:
  label: clean
  stack: config
  why: The workflow is needed to run the rule, and has only the permissions for it.
background: quiet-reviewer
title: Route unanswered pull requests to a backup reviewer
change: After 3 days with no first review, asks the less loaded of the two active reviewers, by a rule and the workflow
  that carries it out.
reach:
  reached: 19
  of: 26
  unit: late items
facts: |
  Adds to .github/workflows/sensorloop-triage.yml: permission checks: read (job triage)
  Adds to .github/workflows/sensorloop-triage.yml: permission contents: read (job triage)
  Adds to .github/workflows/sensorloop-triage.yml: permission pull-requests: write (job triage)
  Adds to .github/workflows/sensorloop-triage.yml: permission statuses: read (job triage)
  Adds to .github/workflows/sensorloop-triage.yml: trigger schedule
  Adds to .github/workflows/sensorloop-triage.yml: trigger workflow_dispatch
  Adds to .github/workflows/sensorloop-triage.yml: uses acme/sensorloop/triage@v1 (job triage)
  The triage runner is added by this change, in .github/workflows/sensorloop-triage.yml.
  It has the permissions that the rules need.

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
  diff --git a/.github/workflows/sensorloop-triage.yml b/.github/workflows/sensorloop-triage.yml
  new file mode 100644
  --- /dev/null
  +++ b/.github/workflows/sensorloop-triage.yml
  @@ -0,0 +1,23 @@
  +# Carries out .github/triage.yml, as merged on the default branch.
  +name: sensorloop triage
  +
  +on:
  +  schedule:
  +    - cron: "47 6 * * *"
  +  workflow_dispatch:
  +
  +permissions: {}
  +
  +concurrency: sensorloop-triage # two runs at once could both comment
  +
  +jobs:
  +  triage:
  +    runs-on: ubuntu-latest
  +    timeout-minutes: 20
  +    permissions:
  +      checks: read
  +      contents: read
  +      pull-requests: write
  +      statuses: read
  +    steps:
  +      - uses: acme/sensorloop/triage@v1
