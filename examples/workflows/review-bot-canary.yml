# Scores a review bot every week, on a pull request of seeded faults. docs/review-bots.md explains the result.
#
# Save as .github/workflows/sensorloop.yml (the name by which a dashboard trusts its state) in a repository of its own.
# The pull request is opened in another one, CANARY_REPO, which has the bot installed, at least one commit, and no
# secret of value. The faults are sensorloop's code cases. To use your own, put them in .github/sensorloop/seeds in
# this repository, and do not let the bot read it.
#
# The secret CANARY_TOKEN is a fine-grained token for CANARY_REPO alone that may write its contents and pull requests.
# A pull request opened with GITHUB_TOKEN would start no workflow unasked, and so no bot that runs as one.
name: review-bot-canary

on:
  schedule:
    - cron: "23 3 * * 1"
  workflow_dispatch:

permissions: {}

concurrency: review-bot-canary

jobs:
  score:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    permissions:
      actions: read # the earlier results
      contents: read
    defaults:
      run:
        shell: bash
    env:
      CANARY_REPO: OWNER/scratch
      REVIEW_BOT: your-review-bot
      # Nothing that the bot sees says that this is a test.
      BRANCH: update-${{ github.run_id }}-${{ github.run_attempt }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: OWNER/sensorloop/cli@v1

      - name: Open a pull request of the files without their markers
        id: open
        env:
          GH_TOKEN: ${{ secrets.CANARY_TOKEN }}
        run: |
          gh auth setup-git
          gh repo clone "$CANARY_REPO" "$RUNNER_TEMP/pull" -- --depth 1
          sensorloop canary --unmark "$RUNNER_TEMP/pull"
          cd "$RUNNER_TEMP/pull"
          git add --all --force
          git -c user.name=contributor -c user.email=contributor@example.com commit --message "Add helpers"
          git push origin "HEAD:refs/heads/$BRANCH"
          url=$(gh pr create --repo "$CANARY_REPO" --head "$BRANCH" --title "Add helpers" --body "Adds some helpers.")
          echo "number=${url##*/}" >>"$GITHUB_OUTPUT"

      # Bots do not say when they are done, and an early score would count the rest as missed.
      - name: Give the bot time
        run: sleep 15m

      - name: Score its comments
        env:
          GITHUB_TOKEN: ${{ github.token }}
          SENSORLOOP_PR_TOKEN: ${{ secrets.CANARY_TOKEN }}
          NUMBER: ${{ steps.open.outputs.number }}
        run: |
          sensorloop canary --pr "$NUMBER" --pr-repo "$CANARY_REPO" --review-bots "$REVIEW_BOT" \
            --restore --state result/state --out result/out

      - name: Show the result
        if: always() && hashFiles('result/out/summary.md') != ''
        run: cat result/out/summary.md >>"$GITHUB_STEP_SUMMARY"

      - name: Keep the history
        if: always() && hashFiles('result/state/manifest.json') != ''
        uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
        with:
          name: sensorloop-state
          path: result/state
          retention-days: 90
          overwrite: true

      # Deleting its branch closes the pull request. This also covers a push that got no pull request.
      - name: Clean up
        if: always() && steps.open.outcome != 'skipped'
        env:
          GH_TOKEN: ${{ secrets.CANARY_TOKEN }}
        run: gh api --method DELETE "repos/$CANARY_REPO/git/refs/heads/$BRANCH"
