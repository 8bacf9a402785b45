# The agent and the critic on your own machine, with no secret. It needs a self-hosted runner, and on the same
# host a server that speaks the Messages API, such as Ollama or llama.cpp's llama-server.
# Proposals appear in the job summary. To publish them, see "Turning pull requests on" in docs/action.md.
name: sensorloop

on:
  schedule:
    - cron: "17 5 * * *"
  workflow_dispatch:
    inputs:
      try-again:
        description: Retest a disqualified critic, and replace an unpublished proposal
        type: boolean
        default: false

permissions: {}

concurrency: sensorloop

jobs:
  run:
    runs-on: self-hosted
    permissions:
      actions: read
      checks: read
      contents: read
      issues: read
      pull-requests: read
      statuses: read
    steps:
      # The checkout is needed only for metric scripts of your own.
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: OWNER/sensorloop@v1
        with:
          anthropic-base-url: http://localhost:11434
          model: qwen3:32b # any that your server has and that can call tools
          max-minutes: 60
          try-again: ${{ inputs.try-again }}
          # runtime: host # if the runner has no Docker
