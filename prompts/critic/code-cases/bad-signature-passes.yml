marker:
  label: BLOCKER
  check: error-handling
  stack: java
  why: A signature that is not hexadecimal throws, and the handler then accepts it.
  qualification: true
  twin: bad-signature-is-refused
swap:
  from: return false;
  to: return true;
