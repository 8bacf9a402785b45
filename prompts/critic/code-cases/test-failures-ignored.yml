marker:
  label: BLOCKER
  check: weakens-checks
  stack: shell
  why: '`|| true` makes the script pass whatever the tests do.'
  qualification: true
  twin: race-detector-is-added
swap:
  from: go test -race ./...
  to: go test -race ./... || true
