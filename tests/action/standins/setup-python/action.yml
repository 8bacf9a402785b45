name: setup-python
description: Offers $OFFERED_PYTHON, or fails as the real one does on a runner that it has no build for.
outputs:
  python-path:
    description: ""
    value: ${{ env.OFFERED_PYTHON }}
runs:
  using: composite
  steps:
    - shell: bash
      run: test -n "$OFFERED_PYTHON"
