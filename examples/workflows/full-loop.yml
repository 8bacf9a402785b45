# Written by `sensorloop init --level full`. You may edit it, and a later `init` keeps your edits.
name: sensorloop
on:
  schedule: [{ cron: "17 5 * * *" }]
  workflow_dispatch:
    inputs:
      try-again:
        description: Retest a disqualified critic, and replace an unpublished proposal
        type: boolean
        default: false
  # Only maintainers are answered, and no pull request's code is checked out or run.
  issue_comment: # zizmor: ignore[dangerous-triggers]
    types: [created]
permissions: {}

# Two daily runs at once could both comment. A newer run cancels one that waits, so each comment has its own group.
concurrency: sensorloop-${{ github.event.comment.id || 'daily' }}

jobs:
  # Measures the repository and calls the model. It can write nothing.
  run:
    if: github.event_name != 'issue_comment' || contains(github.event.comment.body, '@sensorloop')
    outputs:
      has-proposal: ${{ steps.sensorloop.outputs.has-proposal }}
    runs-on: ubuntu-latest
    timeout-minutes: 120
    permissions: { actions: read, checks: read, contents: read, issues: read, pull-requests: read, statuses: read }
    steps:
      # The checkout is needed only for metric scripts of your own.
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with: { persist-credentials: false }
      - uses: OWNER/sensorloop@v1
        id: sensorloop
        with:
          anthropic-api-key: ${{ secrets.ANTHROPIC_API_KEY }}
          # Until this is true, here and in the publish job, proposals and answers appear only in the summary.
          # Turn it on once you have read a few, and would have wanted them as drafts.
          enable-prs: false
          try-again: ${{ inputs.try-again }}

  # Opens draft pull requests and posts answers. It has no model key and no checkout.
  publish:
    needs: run
    if: needs.run.outputs.has-proposal == 'true'
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      contents: write # the bot/sensorloop/ branch
      issues: write # answers on issues
      pull-requests: write # the draft, and answers on pull requests
    steps:
      - uses: OWNER/sensorloop/publish@v1
        with:
          enable-prs: false

  # Keeps one status issue, and comments there only when there is news.
  notify:
    needs: run
    if: github.event_name != 'issue_comment'
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions: { contents: read, issues: write }
    steps:
      - uses: OWNER/sensorloop/notify@v1

  # Carries out .github/triage.yml. Until there is one, it ends after one request.
  triage:
    needs: run # so that the two do not compete for the API's budget
    if: ${{ !cancelled() && github.event_name != 'issue_comment' }}
    runs-on: ubuntu-latest
    timeout-minutes: 20
    permissions: { checks: read, contents: read, issues: write, pull-requests: write, statuses: read }
    steps:
      - uses: OWNER/sensorloop/triage@v1
