name: upload-artifact
description: Copies a folder into $ARTIFACTS. Like the real one it leaves out dot-files and refuses a name twice.
inputs:
  name: { description: "" }
  path: { description: "" }
  overwrite: { description: "" }
runs:
  using: composite
  steps:
    - shell: bash
      env:
        NAME: ${{ inputs.name }}
        SOURCE: ${{ inputs.path }}
        OVERWRITE: ${{ inputs.overwrite }}
      run: |
        [[ $OVERWRITE != true ]] || rm -rf "${ARTIFACTS:?}/$NAME"
        mkdir "$ARTIFACTS/$NAME"
        cp -RL "$SOURCE"/* "$ARTIFACTS/$NAME"
