#!/usr/bin/env bash
# Checks $TASK and $RUNTIME, builds the image, and makes the job's folder. With no `job` output, nothing else runs.
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
# shellcheck source=launch/clouds.sh
source "$root/launch/clouds.sh"

fail() {
  echo "::error title=sensorloop::$*" >&2
  exit 1
}

# Usage: choice INPUT VALUE DEFAULT OTHER
choice() {
  local value
  value=$(tr -d '[:space:]' <<<"$2" | tr '[:upper:]' '[:lower:]')
  case $value in
    "" | "$3" | "$4") echo "${value:-$3}" ;;
    *) fail "\`$1\` cannot be '${value//[^[:alnum:]._-]/?}': write $3 or $4." ;;
  esac
}

output() {
  echo "$1=$2" >>"$GITHUB_OUTPUT"
}

build_image() {
  if [[ $RUNNER_OS != Linux ]] || ! docker version >/dev/null 2>&1; then
    fail "This runner has no Docker engine for Linux that it may use. Give it one, or set \`runtime: host\`."
  fi
  # Runners that share an engine have different folders, so they cannot replace each other's image.
  local image
  image=sensorloop:$(cksum <<<"$root" | cut -d ' ' -f 1)-model-$with_model
  docker build --quiet --build-arg "SENSORLOOP_WITH_MODEL=$with_model" --tag "$image" "$root" ||
    fail "The image could not be built. Run the workflow again; if this runner cannot reach Docker Hub or PyPI," \
      "set \`runtime: host\`, which uses the runner's own pip settings."
  output image "$image"
}

task=$(choice task "${TASK:-}" run canary)
runtime=$(choice runtime "${RUNTIME:-}" container host)
[[ $RUNNER_OS != Windows ]] || fail "sensorloop does not run on Windows. Set \`runs-on: ubuntu-latest\`."

# What install.sh is to add. A cloud's key or token needs no sign-in package.
case $(chosen_clouds) in
  "") with_model=${SENSORLOOP_WITH_MODEL:-false} ;;
  bedrock) [[ -n ${AWS_BEARER_TOKEN_BEDROCK:-} ]] && with_model=true || with_model=bedrock ;;
  vertex) [[ -n ${CLOUDSDK_AUTH_ACCESS_TOKEN:-} ]] && with_model=true || with_model=vertex ;;
  foundry) with_model=true ;;
  *) fail "Only one of \`use-bedrock\`, \`use-vertex\` and \`use-foundry\` can be true." ;;
esac

case $GITHUB_EVENT_NAME in
  schedule | workflow_dispatch)
    # On these events alone, since on others the checkout may be a pull request's head.
    if [[ $task == run && -d $GITHUB_WORKSPACE/.github/sensorloop/metrics ]]; then
      output own-metrics true
    fi
    ;;
  issue_comment)
    # The canary has no gate, so anyone's comment could spend the model's tokens.
    [[ $task == run ]] || exit 0
    ;;
  *)
    echo "::warning title=sensorloop::Later runs ignore the state of a $GITHUB_EVENT_NAME run, and it runs none of" \
      "the repository's own metric scripts. Start sensorloop from schedule, workflow_dispatch or issue_comment."
    ;;
esac

if [[ $runtime == container ]]; then
  build_image
fi
job=$(mktemp -d "$RUNNER_TEMP/sensorloop.XXXXXX")
cp "$GITHUB_EVENT_PATH" "$job/event.json"
output task "$task"
output with-model "$with_model"
output job "$job"
