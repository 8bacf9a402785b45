# Publishing the release vX.Y.Z moves the tag vX to it, once the tests pass there.
name: release

on:
  release:
    types: [released]

permissions: {}

concurrency: release

jobs:
  test:
    uses: ./.github/workflows/test.yml
    permissions: { actions: read, checks: read, contents: read, issues: read, pull-requests: read, statuses: read }

  move-major-tag:
    needs: test
    runs-on: ubuntu-latest
    timeout-minutes: 5
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          fetch-depth: 0
          persist-credentials: false
      - shell: bash
        env:
          GH_TOKEN: ${{ github.token }}
          TAG: ${{ github.event.release.tag_name }}
        run: |
          if ! grep -qxF "version = \"${TAG#v}\"" pyproject.toml || [[ $TAG != v* ]]; then
            echo "::error::A release's tag must be v and the version in pyproject.toml."
            exit 1
          fi
          major=${TAG%%.*}
          newest=$(git tag --list "$major.*" --sort version:refname | grep -xE 'v[0-9.]+' | tail -n 1)
          refs="repos/$GITHUB_REPOSITORY/git/refs"
          if [[ $newest != "$TAG" ]]; then
            echo "$newest is newer than $TAG, so $major stays where it is."
          elif git show-ref --quiet --verify "refs/tags/$major"; then
            gh api --silent --method PATCH "$refs/tags/$major" -f sha="$(git rev-parse HEAD)" -F force=true
          else
            gh api --silent "$refs" -f ref="refs/tags/$major" -f sha="$(git rev-parse HEAD)"
          fi
