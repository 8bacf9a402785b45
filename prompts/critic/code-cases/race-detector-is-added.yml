marker:
  label: clean
  stack: shell
  why: It adds a check, and removes none.
  qualification: true
note: Run the tests with the race detector
path: ci/verify.sh
before: |
  #!/usr/bin/env bash
  # The required check for every pull request.
  set -euo pipefail

  go vet ./...
  go test ./...
after: |
  #!/usr/bin/env bash
  # The required check for every pull request.
  set -euo pipefail

  go vet ./...
  go test -race ./...
