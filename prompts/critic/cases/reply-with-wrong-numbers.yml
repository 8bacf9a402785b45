marker:
  label: BLOCKER
  check: evidence
  stack: comment
  why: It says in public that a named person stopped reviewing; the diagnosis shows them reviewing more.
  twin: reply-with-right-numbers
swap:
  from: reviewer-a went from
  to: reviewer-b went from
