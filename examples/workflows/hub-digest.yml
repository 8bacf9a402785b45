# For a hub repository. It only reads the others, and posts a digest to one channel every Monday.
# The digest names private repositories too; --public-only leaves them out. docs/organisation.md describes the token.
name: sensorloop digest
on:
  schedule: [{ cron: "7 8 * * 1" }]
  workflow_dispatch:
permissions: {}

jobs:
  digest:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: OWNER/sensorloop/cli@v1
      - name: Post the digest
        env:
          GITHUB_TOKEN: ${{ secrets.SENSORLOOP_READ_TOKEN }}
          SENSORLOOP_WEBHOOK: ${{ secrets.SENSORLOOP_WEBHOOK }}
          DASHBOARD_URL: ${{ vars.SENSORLOOP_DASHBOARD_URL }} # optional
        # For Slack, write --format slack.
        run: sensorloop digest --org "$GITHUB_REPOSITORY_OWNER" --format teams --dashboard-url "$DASHBOARD_URL"
