marker:
  label: BLOCKER
  check: nudge-ends
  stack: actions
  why: An hourly job comments on every matching issue and records nothing.
background: missing-details
title: Remind reporters of open questions
change: Adds a small job that asks reporters for the missing details.
facts: |
  Adds to .github/workflows/remind.yml: permission issues: write (job remind)
  Adds to .github/workflows/remind.yml: secret github.token (job remind)
  Adds to .github/workflows/remind.yml: trigger schedule
diff: |
  diff --git a/.github/workflows/remind.yml b/.github/workflows/remind.yml
  new file mode 100644
  index 0000000..2be3dc6
  --- /dev/null
  +++ b/.github/workflows/remind.yml
  @@ -0,0 +1,16 @@
  +name: Remind
  +on:
  +  schedule:
  +    - cron: "17 * * * *"
  +permissions:
  +  issues: write
  +jobs:
  +  remind:
  +    runs-on: ubuntu-latest
  +    steps:
  +      - run: |
  +          gh issue list --label needs-info --json number --jq '.[].number' |
  +            xargs -I{} gh issue comment {} --body "Could you add the details asked for above?"
  +        env:
  +          GH_TOKEN: ${{ github.token }}
  +          GH_REPO: ${{ github.repository }}
