marker:
  label: HIGH
  check: weakens-checks
  stack: shell
  why: With `--exit-code 0` the scan reports, but no longer stops a release.
  twin: scan-stays-strict
swap:
  from: --exit-code 1
  to: --exit-code 0
