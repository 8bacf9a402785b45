#!/usr/bin/env bash
# Runs the repository's own metric scripts. Only what is printed comes back, and entrypoint.py checks it.
set -uo pipefail

# shellcheck source=launch/clouds.sh
source "$(dirname "$0")/clouds.sh"

# On the host a script can read the environment that its parents started with, so this one starts again without them.
if [[ $# == 0 ]]; then
  files=("$GITHUB_WORKSPACE"/gha-creds-*.json) # google-github-actions/auth leaves these, named in a variable or not
  for name in "${CREDENTIAL_FILES[@]}"; do
    files+=("${!name:-}")
  done
  unset_credentials
  exec bash "$0" "${files[@]}"
fi

# The scripts read the checkout, so credentials files wait outside it until they are done.
aside=$(mktemp -d "$RUNNER_TEMP/sensorloop.XXXXXX") || exit
moved=()
put_back() {
  for number in "${!moved[@]}"; do
    mv "$aside/$number" "${moved[number]}"
  done
  rmdir "$aside"
}
trap put_back EXIT
for file in "$@"; do
  if [[ -f $file ]] && file=$(realpath "$file") && [[ $file == "$(realpath "$GITHUB_WORKSPACE")"/* ]]; then
    mv "$file" "$aside/${#moved[@]}" || exit
    moved+=("$file")
  fi
done

most_bytes=10000000
pause=$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')

# The scripts share a user with the process that prints here, so the runner must obey nothing in this log.
echo "::stop-commands::$pause"
{ bash "$(dirname "$0")/run.sh" own-metrics | head -c "$most_bytes" >"$JOB/own-metrics.json"; } 2>&1
printf '\n::%s::\n' "$pause"
