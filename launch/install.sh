#!/usr/bin/env bash
# Installs this copy of sensorloop from the hashed requirements. Afterwards VENV/bin/sensorloop exists.
# Usage: install.sh [VENV], by default $RUNNER_TEMP/sensorloop-venv.
# $SENSORLOOP_PYTHON names the Python to prefer. $SENSORLOOP_WITH_MODEL=true adds the model's SDK, and
# bedrock or vertex that cloud's sign-in package too.
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
venv=${1:-$RUNNER_TEMP/sensorloop-venv}
case ${SENSORLOOP_WITH_MODEL:-} in
  true) requirements=(runtime) ;;
  bedrock | vertex) requirements=(runtime "$SENSORLOOP_WITH_MODEL") ;;
  *) requirements=(without-model) ;;
esac

# Another step of the job may have installed this copy already, and runtime.txt holds all that without-model.txt does.
case $(cat "$venv/installed-from" 2>/dev/null) in
  "$root ${requirements[*]}" | "$root ${requirements[*]/without-model/runtime}"*) exit 0 ;;
esac

# -I throughout, so that nothing is imported from the caller's checkout.
is_usable() {
  "$1" -I -c 'import ensurepip, ssl, sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null
}

find_python() {
  python=${SENSORLOOP_PYTHON:-}
  # Outside a hosted runner's tool cache, setup-python's builds find their own library only through this variable.
  local libraries=${python%/*}/../lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
  if LD_LIBRARY_PATH=$libraries is_usable "$python"; then
    export LD_LIBRARY_PATH=$libraries
    return
  fi
  for python in python3 python3.14 python3.13 python3.12 python3.11; do
    if is_usable "$python"; then
      return
    fi
  done
  echo "::error title=sensorloop::This runner has no Python 3.11 or later with venv, and none could be" \
    "downloaded. Install one on it; on Debian and Ubuntu the package is python3-venv." >&2
  return 1
}

find_python
"$python" -I "$root/launch/install.py" --clear "$venv" "${requirements[@]}"
echo "$root ${requirements[*]}" >"$venv/installed-from"
