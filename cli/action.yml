name: sensorloop command line
description: Put this version's `sensorloop` command on PATH, for a hub's dashboard, inbox and digest.

inputs: {}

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
        SENSORLOOP_WITH_MODEL: "true" # later steps may call any command
      run: bash "$GITHUB_ACTION_PATH/../launch/install.sh"

    # In a folder of its own, so that later steps' `python` and `pip` stay the runner's.
    - name: Put it on PATH
      shell: bash
      run: | # zizmor: ignore[github-env] the path is fixed, and no input reaches it
        mkdir -p "$RUNNER_TEMP/sensorloop-bin"
        ln -sf "$RUNNER_TEMP/sensorloop-venv/bin/sensorloop" "$RUNNER_TEMP/sensorloop-bin/"
        echo "$RUNNER_TEMP/sensorloop-bin" >>"$GITHUB_PATH"
