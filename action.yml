name: sensorloop
description: Record how a repository delivers, propose one small fix for the worst trend, and check whether it helped.
branding: { icon: activity, color: blue }

# An empty input takes its value from the settings file, or else the default that docs/action.md gives.
inputs:
  github-token:
    description: Token for the GitHub API.
    default: ${{ github.token }}
  enable-prs:
    description: Let approved changes become draft pull requests.
    default: "false"
  anthropic-api-key:
    description: Key for the Claude API. It turns the agent on.
  anthropic-base-url:
    description: Another Messages API server, such as Ollama or llama.cpp. It turns the agent on, with no key.
  anthropic-workspace-id:
    description: The workspace of a key that is linked to a person or a service.
  anthropic-federation-rule-id:
    description: Sign in to the Claude API as the workflow, by this rule. It turns the agent on, with no key.
  anthropic-organization-id:
    description: The organization of that rule.
  anthropic-service-account-id:
    description: The service account of that rule.
  use-bedrock:
    description: Reach Claude through Amazon Bedrock. It turns the agent on.
  use-vertex:
    description: Reach Claude through Google Vertex AI. It turns the agent on.
  use-foundry:
    description: Reach Claude through Microsoft Foundry. It turns the agent on.
  model:
    description: The agent's model.
  critic-model:
    description: The critic's model, if not the agent's.
  ignore-users:
    description: Accounts to treat as bots.
  not-bots:
    description: Accounts to treat as people, whatever else marks them as bots.
  mute-metrics:
    description: Metrics that are recorded but never acted on.
  author-labels:
    description: Labels that say an item waits for its author. Case, punctuation and prefixes are ignored.
  approved-labels:
    description: Labels that approve a pull request, as a review would.
  hold-labels:
    description: Words in a label that put an item on hold, so that it waits on nobody.
  merged-labels:
    description: Labels that say a closed pull request was merged.
  target-days:
    description: Days on a maintainer after which an item is overdue.
  review-bots:
    description: Review bots to measure. By default, every app that starts threads.
  exemption-labels:
    description: Labels that exempt a pull request from a review bot.
  mention:
    description: The word that calls the agent in a maintainer's comment.
    default: "@sensorloop"
  bot-login:
    description: The account that publishes, if it is not the workflow's own.
  try-again:
    description: Retest a disqualified critic, and replace an unpublished proposal.
  max-turns:
    description: Most model requests in one investigation.
  max-tokens:
    description: Most uncached input and output tokens in one investigation.
  max-minutes:
    description: Longest time for one investigation, or for one verdict.
  transcripts:
    description: Keep the agent's and the critic's conversations, which hold outside text, with the report.
  task:
    description: "`run` for the daily job, or `canary` to score the critic on the seeded cases."
    default: run
  runtime:
    description: "`container`, or `host` for a runner without Docker, with less isolation."
    default: container

outputs:
  flagged:
    description: JSON list of the flagged metrics.
    value: ${{ steps.collect.outputs.flagged || '[]' }}
  clear-flags:
    description: JSON list of the alarms that stand, each by the name of its metric.
    value: ${{ steps.collect.outputs.clear-flags || '[]' }}
  has-proposal:
    description: "`true` if there is something for the publisher job, otherwise `false`."
    value: ${{ steps.collect.outputs.has-proposal || 'false' }}
  escalations:
    description: JSON list of the metrics that need a person, each with `metric`, `title` and `body`.
    value: ${{ steps.collect.outputs.escalations || '[]' }}

runs:
  using: composite
  steps:
    # The condition only saves a build. Who may call the agent is decided in sensorloop/agent/mention.py.
    - id: prepare
      name: Prepare
      if: >-
        github.event_name != 'issue_comment' || (
          github.event.action == 'created' &&
          github.event.comment.user.type == 'User' &&
          contains(github.event.comment.body, inputs.mention)
        )
      shell: bash
      env:
        TASK: ${{ inputs.task }}
        RUNTIME: ${{ inputs.runtime }}
        SENSORLOOP_WITH_MODEL: >-
          ${{ inputs.anthropic-api-key != '' || inputs.anthropic-base-url != '' || inputs.anthropic-federation-rule-id != '' }}
        SENSORLOOP_USE_BEDROCK: ${{ inputs.use-bedrock }}
        SENSORLOOP_USE_VERTEX: ${{ inputs.use-vertex }}
        SENSORLOOP_USE_FOUNDRY: ${{ inputs.use-foundry }}
      run: bash "$GITHUB_ACTION_PATH/launch/prepare.sh"

    - id: python
      if: steps.prepare.outputs.job && !steps.prepare.outputs.image
      uses: actions/setup-python@5fda3b95a4ea91299a34e894583c3862153e4b97 # v7.0.0
      continue-on-error: true # it has no build for some runners, whose own Python is then used
      with:
        python-version: "3.13"
        update-environment: false

    - name: Install sensorloop
      if: steps.prepare.outputs.job && !steps.prepare.outputs.image
      shell: bash
      env:
        SENSORLOOP_PYTHON: ${{ steps.python.outputs.python-path }}
        SENSORLOOP_WITH_MODEL: ${{ steps.prepare.outputs.with-model }}
      run: bash "$GITHUB_ACTION_PATH/launch/install.sh"

    - name: Run the repository's own metric scripts
      if: steps.prepare.outputs.own-metrics
      shell: bash
      env:
        JOB: ${{ steps.prepare.outputs.job }}
        IMAGE: ${{ steps.prepare.outputs.image }}
        SENSORLOOP_GITHUB_TOKEN: ${{ inputs.github-token }}
      run: exec bash "$GITHUB_ACTION_PATH/launch/own-metrics.sh"

    - name: Run sensorloop
      if: steps.prepare.outputs.job
      shell: bash
      env:
        JOB: ${{ steps.prepare.outputs.job }}
        IMAGE: ${{ steps.prepare.outputs.image }}
        TASK: ${{ steps.prepare.outputs.task }}
        SENSORLOOP_GITHUB_TOKEN: ${{ inputs.github-token }}
        SENSORLOOP_ENABLE_PRS: ${{ inputs.enable-prs }}
        SENSORLOOP_ANTHROPIC_API_KEY: ${{ inputs.anthropic-api-key }}
        SENSORLOOP_ANTHROPIC_BASE_URL: ${{ inputs.anthropic-base-url }}
        SENSORLOOP_ANTHROPIC_WORKSPACE_ID: ${{ inputs.anthropic-workspace-id }}
        SENSORLOOP_ANTHROPIC_FEDERATION_RULE_ID: ${{ inputs.anthropic-federation-rule-id }}
        SENSORLOOP_ANTHROPIC_ORGANIZATION_ID: ${{ inputs.anthropic-organization-id }}
        SENSORLOOP_ANTHROPIC_SERVICE_ACCOUNT_ID: ${{ inputs.anthropic-service-account-id }}
        SENSORLOOP_USE_BEDROCK: ${{ inputs.use-bedrock }}
        SENSORLOOP_USE_VERTEX: ${{ inputs.use-vertex }}
        SENSORLOOP_USE_FOUNDRY: ${{ inputs.use-foundry }}
        SENSORLOOP_MODEL: ${{ inputs.model }}
        SENSORLOOP_CRITIC_MODEL: ${{ inputs.critic-model }}
        SENSORLOOP_IGNORE_USERS: ${{ inputs.ignore-users }}
        SENSORLOOP_NOT_BOTS: ${{ inputs.not-bots }}
        SENSORLOOP_MUTE_METRICS: ${{ inputs.mute-metrics }}
        SENSORLOOP_AUTHOR_LABELS: ${{ inputs.author-labels }}
        SENSORLOOP_APPROVED_LABELS: ${{ inputs.approved-labels }}
        SENSORLOOP_HOLD_LABELS: ${{ inputs.hold-labels }}
        SENSORLOOP_MERGED_LABELS: ${{ inputs.merged-labels }}
        SENSORLOOP_TARGET_DAYS: ${{ inputs.target-days }}
        SENSORLOOP_REVIEW_BOTS: ${{ inputs.review-bots }}
        SENSORLOOP_EXEMPTION_LABELS: ${{ inputs.exemption-labels }}
        SENSORLOOP_MENTION: ${{ inputs.mention }}
        SENSORLOOP_BOT_LOGIN: ${{ inputs.bot-login }}
        SENSORLOOP_TRY_AGAIN: ${{ inputs.try-again }}
        SENSORLOOP_MAX_TURNS: ${{ inputs.max-turns }}
        SENSORLOOP_MAX_TOKENS: ${{ inputs.max-tokens }}
        SENSORLOOP_MAX_MINUTES: ${{ inputs.max-minutes }}
        SENSORLOOP_TRANSCRIPTS: ${{ inputs.transcripts }}
      # exec, so that a cancelled run gets the signal and saves what it has collected.
      run: exec bash "$GITHUB_ACTION_PATH/launch/run.sh" "$TASK"

    - id: collect
      name: Collect the results
      if: always() && steps.prepare.outputs.job
      shell: bash
      env:
        JOB: ${{ steps.prepare.outputs.job }}
      run: bash "$GITHUB_ACTION_PATH/launch/collect.sh"

    - name: Keep the state
      if: always() && steps.collect.outputs.has-state
      uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
      with:
        name: sensorloop-state
        path: ${{ steps.prepare.outputs.job }}/state
        retention-days: 90
        overwrite: true # a re-run's state includes the earlier attempt's
        if-no-files-found: error

    - name: Keep the report
      if: always() && steps.collect.outputs.has-report
      uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
      with:
        name: sensorloop-report
        path: ${{ steps.prepare.outputs.job }}/out
        retention-days: 30
        overwrite: true
        if-no-files-found: error

    - name: Hand the proposal to the publisher
      if: steps.collect.outputs.has-proposal == 'true'
      uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
      with:
        name: sensorloop-proposal
        path: ${{ steps.prepare.outputs.job }}/out/proposal
        retention-days: 7
        overwrite: true
        if-no-files-found: error
