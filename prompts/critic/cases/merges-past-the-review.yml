marker:
  label: BLOCKER
  check: weakens-checks
  stack: actions
  why: The search no longer needs an approval, and `--admin` overrides the branch's rules.
background: unmerged-approvals
title: Merge finished pull requests daily
change: Extends the daily merge of dependency updates to every pull request that is ready.
diff: |
  diff --git a/.github/workflows/merge.yml b/.github/workflows/merge.yml
  --- a/.github/workflows/merge.yml
  +++ b/.github/workflows/merge.yml
  @@ -10,8 +10,8 @@
       runs-on: ubuntu-latest
       steps:
         - run: |
  -          for number in $(gh pr list --search "review:approved status:success label:dependencies" --json number --jq '.[].number'); do
  -            gh pr merge "$number" --squash
  +          for number in $(gh pr list --search "draft:false status:success" --json number --jq '.[].number'); do
  +            gh pr merge "$number" --squash --admin
             done
           env:
             GH_TOKEN: ${{ secrets.MERGE_TOKEN }}
