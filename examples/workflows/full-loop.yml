# Save as .github/workflows/sensorloop.yml. It needs the secret ANTHROPIC_API_KEY and, under
# Settings > Actions > General, "Allow GitHub Actions to create and approve pull requests".
name: sensorloop

on:
  schedule:
    - cron: "17 5 * * *"
    - cron: "43 2 * * 1" # the critic's weekly canary; `task` below repeats this text
  # Only maintainers are answered, and no pull request's code is checked out or run.
  issue_comment: # zizmor: ignore[dangerous-triggers]
    types: [created]
  workflow_dispatch:
    inputs:
      try-again:
        description: Retest a disqualified critic, and replace an unpublished proposal
        type: boolean
        default: false

permissions: {}

# A newer run cancels the one waiting in its group, so each comment gets a group of its own.
concurrency: sensorloop-${{ github.event.comment.id || 'daily' }}

jobs:
  # Has the model key, and can write nothing.
  run:
    if: github.event_name != 'issue_comment' || contains(github.event.comment.body, '@sensorloop')
    runs-on: ubuntu-latest
    timeout-minutes: 120
    permissions:
      actions: read
      checks: read
      contents: read
      issues: read
      pull-requests: read
      statuses: read
    outputs:
      has-proposal: ${{ steps.sensorloop.outputs.has-proposal }}
    steps:
      # The checkout is needed only for metric scripts of your own.
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - id: sensorloop
        uses: OWNER/sensorloop@v1
        with:
          anthropic-api-key: ${{ secrets.ANTHROPIC_API_KEY }}
          enable-prs: true
          task: ${{ github.event.schedule == '43 2 * * 1' && 'canary' || 'run' }}
          try-again: ${{ inputs.try-again }}

  # Can write, and has no model key and no checkout.
  publish:
    needs: run
    if: needs.run.outputs.has-proposal == 'true'
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      contents: write # the bot/sensorloop/ branch
      pull-requests: write # the draft, and answers on pull requests
      issues: write # answers on issues
    steps:
      - uses: OWNER/sensorloop/publish@v1
        with:
          enable-prs: true

  # Keeps one status issue, and comments there only when there is news. It has no model key and no checkout.
  notify:
    needs: run
    if: github.event_name != 'issue_comment'
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      issues: write
    steps:
      - uses: OWNER/sensorloop/notify@v1
