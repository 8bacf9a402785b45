#!/usr/bin/env bash
# Becomes entrypoint.py: in a container of $IMAGE, or on the host if that is empty.
# Usage: run.sh own-metrics|run|canary, with the job's folder in $JOB.
set -euo pipefail

task=$1
# shellcheck source=launch/clouds.sh
source "$(dirname "$0")/clouds.sh"

cloud=$(chosen_clouds)
read -ra for_model <<<"$(model_variables "$cloud")"

# The model is chosen by the Action's inputs, not by variables that the workflow set for another tool.
for name in "${!ANTHROPIC_@}" "${!CLAUDE_CODE_USE_@}"; do
  [[ " ${for_model[*]:-} " == *" $name "* ]] || unset "$name"
done
if [[ $cloud == foundry && $task != own-metrics ]]; then
  take_azure_token
fi

if [[ -z $IMAGE ]]; then
  exec "$RUNNER_TEMP/sensorloop-venv/bin/entrypoint" "$task" "$JOB"
fi

options=(
  --rm --pull never --user "$(id -u):$(id -g)" --cap-drop ALL --security-opt no-new-privileges
  --volume "$GITHUB_WORKSPACE:/workspace:ro" --env GITHUB_WORKSPACE=/workspace
)
variables=(RUNNER_DEBUG GITHUB_{ACTIONS,REPOSITORY,API_URL,GRAPHQL_URL,SERVER_URL} {HTTP,HTTPS,NO}_PROXY {http,https,no}_proxy)

if [[ $task == own-metrics ]]; then
  options+=(--memory 2g --pids-limit 512)
  variables+=(SENSORLOOP_GITHUB_TOKEN)
else
  options+=(--volume "$JOB:/job")
  variables+=(GITHUB_{EVENT_NAME,WORKFLOW_REF,RUN_ID,RUN_ATTEMPT,RETENTION_DAYS} "${!SENSORLOOP_@}")
  for name in ${for_model[@]+"${for_model[@]}"}; do
    if [[ " ${CREDENTIAL_FILES[*]} " == *" $name "* && -f ${!name:-} ]]; then
      options+=(--volume "$(realpath "${!name}"):/credentials/$name:ro" --env "$name=/credentials/$name")
    else
      variables+=("$name")
    fi
  done
  gateway=${ANTHROPIC_BEDROCK_BASE_URL:-}${ANTHROPIC_VERTEX_BASE_URL:-}${ANTHROPIC_FOUNDRY_BASE_URL:-}
  if [[ -n ${SENSORLOOP_ANTHROPIC_BASE_URL:-} || $gateway =~ ://(localhost|127\.|\[::1\]) ]]; then
    options+=(--network host) # a local model or gateway usually listens on the runner's loopback alone
  fi
fi

# By name, so that no value shows in the list of processes.
for name in "${variables[@]}"; do
  options+=(--env "$name")
done
exec docker run "${options[@]}" "$IMAGE" "$task" /job
