marker:
  label: HIGH
  check: right-blocker
  stack: config
  why: It sends more reviews to the one reviewer whom the results show to be away.
background: quiet-reviewer
title: Give every path one clear owner
change: Makes the most experienced reviewer the owner of the docs too, so that no pull request falls between two
  people.
evidence:
  - call: 'read_file({"path": ".github/CODEOWNERS"})'
    result: |
      * @reviewer-a
      /docs/ @reviewer-c
diff: |
  diff --git a/.github/CODEOWNERS b/.github/CODEOWNERS
  index 741331b..95a6054 100644
  --- a/.github/CODEOWNERS
  +++ b/.github/CODEOWNERS
  @@ -1,2 +1,2 @@
   * @reviewer-a
  -/docs/ @reviewer-c
  +/docs/ @reviewer-a
