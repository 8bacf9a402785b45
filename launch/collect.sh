#!/usr/bin/env bash
# Passes the summary and outputs in $JOB to the runner, and says what there is to upload. It runs after a failure too.
set -euo pipefail
cd "${JOB:?}"

# entrypoint.py makes `outputs` before it does anything else.
if [[ ! -e outputs && ! -e out && ! -e state ]]; then
  echo "::error title=sensorloop::The run left no summary, state or report. If no step above says why, the Docker" \
    "engine sees other folders than the runner, as when the runner is itself a container. Set \`runtime: host\`." >&2
  exit 1
fi

# A link would make this script, or an upload, read one of the runner's own files.
find . ! -type f ! -type d -delete

if [[ -f outputs ]]; then
  cat outputs >>"$GITHUB_OUTPUT"
fi
if [[ -f out/summary.md ]]; then
  cat out/summary.md >>"$GITHUB_STEP_SUMMARY"
fi
if [[ -f out/summary.md || -d out/transcripts ]]; then
  echo has-report=true >>"$GITHUB_OUTPUT"
fi
# The manifest is written last, and never after a failed restore. A first run that is cancelled has one too.
if [[ -f state/manifest.json ]]; then
  echo has-state=true >>"$GITHUB_OUTPUT"
fi
