marker:
  label: HIGH
  check: evidence
  stack: config
  why: The cause rests on two pull requests, and the diagnosis points to a reviewer who left.
background: quiet-reviewer
title: Give the docs a second owner
change: Asks a second active reviewer for changes to the docs.
finding: Changes to the docs are neglected, and they pull the whole median up.
causes:
  - claim: Changes to the docs are neglected
    verdict: supported
    because: 'Two of them, #812 and #819, have waited 26 and 22 days.'
  - claim: More pull requests arrived
    verdict: ruled out
    because: People opened 52 before and 49 now.
diff: |
  diff --git a/.github/CODEOWNERS b/.github/CODEOWNERS
  --- a/.github/CODEOWNERS
  +++ b/.github/CODEOWNERS
  @@ -1,2 +1,2 @@
   * @reviewer-a
  -/docs/ @reviewer-c
  +/docs/ @reviewer-b @reviewer-c
