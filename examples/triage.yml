# Save as .github/triage.yml, and keep the rules that you want.
# yaml-language-server: $schema=https://raw.githubusercontent.com/OWNER/sensorloop/v1/triage/schema.json
rules:
  - name: ask-for-review
    kind: pulls
    blocker: maintainer
    reasons: [first-review, second-look]
    after-days: 3
    before-days: 30
    do: route

  - name: unanswered
    kind: both
    blocker: maintainer
    after-days: 7
    do: digest
    title: Waiting for a maintainer

  - name: changes-requested
    kind: pulls
    blocker: author
    reasons: [changes-requested, label]
    after-days: 30
    do: nudge
    label: nudged
    message: If you would like someone else to finish it, that is welcome too.

  - name: no-reply
    kind: issues
    blocker: author
    after-days: 30
    without-labels: [confirmed, security]
    do: close
    label: closing soon
    grace-days: 14

  - name: held-by-ci
    kind: pulls
    blocker: system
    after-days: 2
    do: label
    label: waiting for CI
