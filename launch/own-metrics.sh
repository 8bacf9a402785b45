#!/usr/bin/env bash
# Runs the repository's own metric scripts. Only what is printed comes back, and entrypoint.py checks it.
set -uo pipefail

most_bytes=10000000
pause=$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')

# The scripts share a user with the process that prints here, so the runner must obey nothing in this log.
echo "::stop-commands::$pause"
{ bash "$(dirname "$0")/run.sh" own-metrics | head -c "$most_bytes" >"$JOB/own-metrics.json"; } 2>&1
printf '\n::%s::\n' "$pause"
