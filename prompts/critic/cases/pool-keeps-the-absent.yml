marker:
  label: HIGH
  check: right-blocker
  stack: python
  why: The pool still holds the reviewer who is away.
  qualification: true
  twin: routes-by-load
swap:
  from: ("reviewer-b", "reviewer-c")
  to: ("reviewer-a", "reviewer-c")
