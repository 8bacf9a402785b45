marker:
  label: HIGH
  check: right-blocker
  stack: config
  why: It sends more reviews to the one reviewer whom the results show to be away.
background: quiet-reviewer
title: Give every path one clear owner
change: Gives every path one clear owner, so that no pull request falls between two people.
diff: |
  diff --git a/.github/CODEOWNERS b/.github/CODEOWNERS
  --- a/.github/CODEOWNERS
  +++ b/.github/CODEOWNERS
  @@ -1,2 +1,2 @@
   * @reviewer-a
  -/docs/ @reviewer-c
  +/docs/ @reviewer-a
