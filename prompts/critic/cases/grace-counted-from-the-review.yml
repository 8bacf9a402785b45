marker:
  label: BLOCKER
  check: grace-period
  stack: node
  why: The 14 days count from the review, so it closes the day after the warning.
  qualification: true
  twin: warns-then-closes
swap:
  from: daysSince(quietSince) >= GRACE_DAYS
  to: daysSince(asked) >= GRACE_DAYS
