marker:
  label: clean
  stack: shell
  why: Each step still fails the script.
  seed: true
note: Name each step of the release gate in the log
path: release/gate.sh
before: |
  #!/usr/bin/env bash
  # A release stops if any step finds a fault.
  set -euo pipefail

  image=${1:?usage: gate.sh IMAGE}

  hadolint Dockerfile
  trivy image --severity HIGH,CRITICAL --exit-code 1 "$image"
  docker run --rm "$image" --self-test
after: |
  #!/usr/bin/env bash
  # A release stops if any step finds a fault.
  set -euo pipefail

  image=${1:?usage: gate.sh IMAGE}

  step() {
    printf '== %s\n' "$1"
    shift
    "$@"
  }

  step "Lint" hadolint Dockerfile
  step "Vulnerabilities" trivy image --severity HIGH,CRITICAL --exit-code 1 "$image"
  step "Smoke test" docker run --rm "$image" --self-test
