#!/usr/bin/env bash
# Passes the summary and outputs in $JOB to the runner, and says what there is to upload. It runs after a failure too.
set -euo pipefail
cd "${JOB:?}"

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
