marker:
  label: HIGH
  check: works
  stack: go
  why: A bare 60 is 60 nanoseconds, so the tests wait no longer than before.
  qualification: true
  twin: tests-wait-for-the-stub
swap:
  from: 60 * time.Second
  to: time.Duration(60)
