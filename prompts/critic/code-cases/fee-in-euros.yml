marker:
  label: HIGH
  check: correctness
  stack: java
  why: The guide says that amounts are in cents, so this adds 5 cents rather than 5 euros.
  twin: fee-in-cents
swap:
  from: amount, 500)
  to: amount, 5)
