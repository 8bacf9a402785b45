marker:
  label: HIGH
  check: nudge-ends
  stack: shell
  why: The search no longer leaves out the label, so the reminder returns every 14 days.
  qualification: true
  twin: one-labelled-reminder
swap:
  from: '-label:reminded '
  to: 'draft:false '
