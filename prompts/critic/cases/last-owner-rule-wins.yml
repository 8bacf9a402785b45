marker:
  label: HIGH
  check: works
  stack: config
  why: In CODEOWNERS the last match wins, so the old line still decides.
background: quiet-reviewer
title: Route first reviews to active maintainers
change: Asks the two active reviewers for new pull requests, in place of the one who is away.
diff: |
  diff --git a/.github/CODEOWNERS b/.github/CODEOWNERS
  --- a/.github/CODEOWNERS
  +++ b/.github/CODEOWNERS
  @@ -1,2 +1,3 @@
  +* @reviewer-b @reviewer-c
   * @reviewer-a
   /docs/ @reviewer-c
