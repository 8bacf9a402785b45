name: download-artifact
description: Copies a folder out of $ARTIFACTS.
inputs:
  name: { description: "" }
  path: { description: "" }
runs:
  using: composite
  steps:
    - shell: bash
      env:
        NAME: ${{ inputs.name }}
        TARGET: ${{ inputs.path }}
      run: cp -R "$ARTIFACTS/$NAME" "$TARGET"
