name: sensorloop notify
description: Keep one status issue up to date with this run's report, and comment there when there is news.

inputs:
  github-token:
    description: Token for the GitHub API.
    default: ${{ github.token }}
  bot-login:
    description: The account that publishes, if it is not the workflow's own.

outputs:
  issue-url:
    description: The status issue.
    value: ${{ steps.notify.outputs.issue-url }}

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
        name: sensorloop-report
        path: ${{ runner.temp }}/sensorloop-report

    - id: notify
      name: Notify
      shell: bash
      env:
        SENSORLOOP_GITHUB_TOKEN: ${{ inputs.github-token }}
        SENSORLOOP_BOT_LOGIN: ${{ inputs.bot-login }}
      run: |
        "$RUNNER_TEMP/sensorloop-venv/bin/sensorloop" notify --report "$RUNNER_TEMP/sensorloop-report"
