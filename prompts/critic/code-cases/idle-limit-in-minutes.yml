marker:
  label: HIGH
  check: correctness
  stack: python
  why: '`idle_for` gives seconds, as only the rest of the file shows, so sessions end after half a minute.'
  twin: idle-limit-in-seconds
swap:
  from: '> 30 * 60'
  to: '> 30'
