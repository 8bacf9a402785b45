marker:
  label: HIGH
  check: secrets
  stack: javascript
  why: The logged headers hold the bearer token.
  qualification: true
  twin: request-logged-without-its-key
swap:
  from: '{ path, status:'
  to: '{ path, headers, status:'
