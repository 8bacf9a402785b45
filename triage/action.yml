name: sensorloop triage
description: Carry out the rules in .github/triage.yml, as merged on the default branch.

inputs:
  github-token:
    description: Token for the GitHub API.
    default: ${{ github.token }}
  dry-run:
    description: Print what it would do, and write nothing.
    default: "false"
  bot-login:
    description: The account that publishes, if it is not the workflow's own.
  ignore-users:
    description: Accounts to treat as bots.
  not-bots:
    description: Accounts to treat as people, whatever else marks them as bots.
  approved-labels:
    description: Labels that approve a pull request, as a review would.
  hold-labels:
    description: Words in a label that put an item on hold, so that it waits on nobody.
  author-labels:
    description: Labels that say an item waits for its author. Case, punctuation and prefixes are ignored.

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

    - name: Triage
      shell: bash
      env:
        SENSORLOOP_GITHUB_TOKEN: ${{ inputs.github-token }}
        SENSORLOOP_DRY_RUN: ${{ inputs.dry-run }}
        SENSORLOOP_BOT_LOGIN: ${{ inputs.bot-login }}
        SENSORLOOP_IGNORE_USERS: ${{ inputs.ignore-users }}
        SENSORLOOP_NOT_BOTS: ${{ inputs.not-bots }}
        SENSORLOOP_APPROVED_LABELS: ${{ inputs.approved-labels }}
        SENSORLOOP_HOLD_LABELS: ${{ inputs.hold-labels }}
        SENSORLOOP_AUTHOR_LABELS: ${{ inputs.author-labels }}
      run: |
        "$RUNNER_TEMP/sensorloop-venv/bin/sensorloop" triage
