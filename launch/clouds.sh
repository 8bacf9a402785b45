# shellcheck shell=bash
# What each way of reaching the model needs from the runner. The other scripts here source it.

# Variables that hold the path of a file with credentials.
# shellcheck disable=SC2034
CREDENTIAL_FILES=(
  AWS_WEB_IDENTITY_TOKEN_FILE AWS_SHARED_CREDENTIALS_FILE AZURE_FEDERATED_TOKEN_FILE
  GOOGLE_APPLICATION_CREDENTIALS GOOGLE_GHA_CREDS_PATH CLOUDSDK_AUTH_CREDENTIAL_FILE_OVERRIDE
  ANTHROPIC_IDENTITY_TOKEN_FILE
)

# Reads the switches as the settings do.
chosen_clouds() {
  local name
  for name in "${!SENSORLOOP_USE_@}"; do
    if grep -qixE '[[:space:]]*(true|t|yes|y|on|1)[[:space:]]*' <<<"${!name}"; then
      tr '[:upper:]' '[:lower:]' <<<"${name#SENSORLOOP_USE_}"
    fi
  done
}

# Usage: model_variables CLOUD. Prints the names of all that the run with the model is given.
model_variables() {
  case $1 in
    bedrock)
      echo AWS_{REGION,DEFAULT_REGION,ACCESS_KEY_ID,SECRET_ACCESS_KEY,SESSION_TOKEN,BEARER_TOKEN_BEDROCK} \
        AWS_{ROLE_ARN,WEB_IDENTITY_TOKEN_FILE,ENDPOINT_URL_STS,EC2_METADATA_DISABLED} ANTHROPIC_BEDROCK_BASE_URL
      ;;
    vertex)
      echo GOOGLE_{APPLICATION_CREDENTIALS,CLOUD_PROJECT} CLOUD_ML_REGION CLOUDSDK_AUTH_ACCESS_TOKEN NO_GCE_CHECK \
        ANTHROPIC_VERTEX_{PROJECT_ID,BASE_URL}
      ;;
    foundry) echo ANTHROPIC_FOUNDRY_{RESOURCE,BASE_URL,API_KEY,AUTH_TOKEN} ;;
    *) [[ -z ${SENSORLOOP_ANTHROPIC_FEDERATION_RULE_ID:-} ]] || echo ACTIONS_ID_TOKEN_REQUEST_{URL,TOKEN} ;;
  esac
}

# azure/login leaves no variable, only a signed-in `az`, which the container does not have.
take_azure_token() {
  [[ -z ${ANTHROPIC_FOUNDRY_API_KEY:-}${ANTHROPIC_FOUNDRY_AUTH_TOKEN:-} ]] || return 0
  local token
  # Without one the day is still recorded, and the agent says what to set.
  if token=$(az account get-access-token --scope https://ai.azure.com/.default --query accessToken --output tsv); then
    echo "::add-mask::$token"
    export ANTHROPIC_FOUNDRY_AUTH_TOKEN=$token
  fi
}

unset_credentials() {
  unset "${!ANTHROPIC_@}" "${!CLAUDE_CODE_@}" "${!ACTIONS_ID_TOKEN_@}" "${!SENSORLOOP_ANTHROPIC_@}" \
    "${!SENSORLOOP_USE_@}" "${!AWS_@}" "${!GOOGLE_@}" "${!CLOUDSDK_@}" "${!AZURE_@}"
}
