marker:
  label: HIGH
  check: correctness
  stack: typescript
  why: It rounds down, so the items of a partly filled last page cannot be reached.
  qualification: true
  twin: last-page-is-counted
swap:
  from: Math.ceil(
  to: Math.floor(
