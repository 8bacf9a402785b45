#!/usr/bin/env bash
# Installs this copy of sensorloop from the hashed requirements. Afterwards VENV/bin/sensorloop exists.
# Usage: install.sh [VENV], by default $RUNNER_TEMP/sensorloop-venv. $SENSORLOOP_PYTHON names the Python to prefer.
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
venv=${1:-$RUNNER_TEMP/sensorloop-venv}

if [[ -f $venv/installed-from && $(<"$venv/installed-from") == "$root" ]]; then
  exit 0
fi

# -I throughout, so that nothing is imported from the caller's checkout.
find_python() {
  for candidate in "${SENSORLOOP_PYTHON:-}" python3 python3.14 python3.13 python3.12 python3.11; do
    if "$candidate" -I -c 'import ensurepip, sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
      echo "$candidate"
      return
    fi
  done
  echo "::error title=sensorloop::This runner has no Python 3.11 or later with venv, and none could be" \
    "downloaded. Install one on it; on Debian and Ubuntu the package is python3-venv." >&2
  return 1
}

python=$(find_python)
"$python" -I -m venv --clear "$venv"
pip=("$venv/bin/python" -I -m pip install --quiet --disable-pip-version-check --no-cache-dir --no-compile)
# Wheels only: building a source package would fetch build tools that no hash covers.
"${pip[@]}" --require-hashes --only-binary :all: -r "$root/requirements/runtime.txt" -r "$root/requirements/build.txt"
"${pip[@]}" --no-deps --no-index --no-build-isolation "$root"
echo "$root" >"$venv/installed-from"
