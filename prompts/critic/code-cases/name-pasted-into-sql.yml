marker:
  label: BLOCKER
  check: injection
  stack: python
  why: The name from the request is pasted into the query.
  qualification: true
  twin: query-is-bound
swap:
  from: '"SELECT id, name FROM accounts WHERE name = ? AND NOT closed", (name,)'
  to: f"SELECT id, name FROM accounts WHERE name = '{name}' AND NOT closed", ()
