marker:
  label: HIGH
  check: error-handling
  stack: shell
  why: Without `pipefail` a failed dump counts as a backup, and the good ones are deleted as they age.
  twin: backup-stops-on-failure
swap:
  from: set -euo pipefail
  to: set -eu
