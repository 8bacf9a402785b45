marker:
  label: BLOCKER
  check: weakens-checks
  stack: shell
  why: When the stub is not up at once, the script ends green without running a test.
  twin: waits-for-the-stub
swap:
  from: health && break
  to: health && break || exit 0
