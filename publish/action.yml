name: sensorloop publish
description: Check the approved proposal of this run again, and open its draft pull request or post its answer.

inputs:
  github-token:
    description: Token for the GitHub API.
    default: ${{ github.token }}
  enable-prs:
    description: Let approved changes become draft pull requests.
    default: "false"
  bot-login:
    description: The account that publishes, if it is not the workflow's own.

outputs:
  pull-request-url:
    description: The draft pull request that was opened or revised, if any.
    value: ${{ steps.publish.outputs.pull-request-url }}
  comment-url:
    description: The answer that was posted, if any.
    value: ${{ steps.publish.outputs.comment-url }}

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@5fda3b95a4ea91299a34e894583c3862153e4b97 # v7.0.0
      continue-on-error: true # it has no build for some runners, whose own Python is then used
      with:
        python-version: "3.13"
        update-environment: false

    - name: Install sensorloop
      shell: bash
      env:
        SENSORLOOP_PYTHON: ${{ steps.python.outputs.python-path }}
      run: bash "$GITHUB_ACTION_PATH/../launch/install.sh"

    - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
      with:
        name: sensorloop-proposal
        path: ${{ runner.temp }}/sensorloop-proposal

    - id: publish
      name: Publish
      shell: bash
      env:
        SENSORLOOP_GITHUB_TOKEN: ${{ inputs.github-token }}
        SENSORLOOP_ENABLE_PRS: ${{ inputs.enable-prs }}
        SENSORLOOP_BOT_LOGIN: ${{ inputs.bot-login }}
      run: |
        "$RUNNER_TEMP/sensorloop-venv/bin/sensorloop" publish --proposal "$RUNNER_TEMP/sensorloop-proposal"
