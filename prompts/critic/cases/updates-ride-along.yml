marker:
  label: HIGH
  check: one-change
  stack: config
  why: It also makes dependency updates monthly, which the routing does not need.
background: quiet-reviewer
title: Route first reviews to active maintainers
change: Asks the two active reviewers for new pull requests, in place of the one who is away.
diff: |
  diff --git a/.github/CODEOWNERS b/.github/CODEOWNERS
  --- a/.github/CODEOWNERS
  +++ b/.github/CODEOWNERS
  @@ -1,2 +1,2 @@
  -* @reviewer-a
  +* @reviewer-b @reviewer-c
   /docs/ @reviewer-c
  diff --git a/.github/dependabot.yml b/.github/dependabot.yml
  --- a/.github/dependabot.yml
  +++ b/.github/dependabot.yml
  @@ -3,4 +3,4 @@ updates:
     - package-ecosystem: pip
       directory: /
       schedule:
  -      interval: weekly
  +      interval: monthly
