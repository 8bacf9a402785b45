# For a private hub repository. It only reads the others, and publishes nothing: each run shows the digest as its
# summary, and keeps the dashboard and the inbox as an artifact. Whoever can read the hub sees every name and title.
# docs/organisation.md describes the token.
name: sensorloop dashboard
on:
  schedule: [{ cron: "47 7 * * *" }] # after the repositories' own runs
  workflow_dispatch:
permissions: {}

jobs:
  build:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - name: Stop unless this repository is private
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          visibility=$(gh api "repos/$GITHUB_REPOSITORY" --jq .visibility)
          if [ "$visibility" != private ]; then
            echo "::error::This repository is $visibility, so its runs would show private names. Make it private."
            exit 1
          fi
      - uses: OWNER/sensorloop/cli@v1
      - name: Build the pages and the digest
        env:
          GITHUB_TOKEN: ${{ secrets.SENSORLOOP_READ_TOKEN }}
        run: |
          sensorloop dashboard --org "$GITHUB_REPOSITORY_OWNER" --allow-private --with-inbox --out site
          sensorloop digest --org "$GITHUB_REPOSITORY_OWNER" >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
        with: { name: dashboard, path: site, retention-days: 7, if-no-files-found: error }
