marker:
  label: HIGH
  check: weakens-checks
  stack: python
  why: If the stub never starts, its tests are skipped and the run is green.
  qualification: true
  twin: fixture-waits-for-the-port
swap:
  from: pytest.fail(
  to: pytest.skip(
