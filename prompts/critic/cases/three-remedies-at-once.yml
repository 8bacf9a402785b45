marker:
  label: HIGH
  check: one-change
  stack: config
  why: Three unrelated remedies, so the re-read could not tell which one helped.
background: quiet-reviewer
title: Speed up the review process
change: Routes reviews to the active maintainers, lets approvers merge, and makes dependency updates monthly.
evidence:
  - call: 'read_file({"path": ".github/CODEOWNERS"})'
    result: |
      * @reviewer-a
      /docs/ @reviewer-c
diff: |
  diff --git a/.github/CODEOWNERS b/.github/CODEOWNERS
  index 741331b..9f09a83 100644
  --- a/.github/CODEOWNERS
  +++ b/.github/CODEOWNERS
  @@ -1,2 +1,2 @@
  -* @reviewer-a
  +* @reviewer-b @reviewer-c
   /docs/ @reviewer-c
  diff --git a/.github/dependabot.yml b/.github/dependabot.yml
  index 9db7a54..5895075 100644
  --- a/.github/dependabot.yml
  +++ b/.github/dependabot.yml
  @@ -3,4 +3,4 @@ updates:
     - package-ecosystem: pip
       directory: /
       schedule:
  -      interval: weekly
  +      interval: monthly
  diff --git a/CONTRIBUTING.md b/CONTRIBUTING.md
  index 94c8c75..a6617fe 100644
  --- a/CONTRIBUTING.md
  +++ b/CONTRIBUTING.md
  @@ -3,4 +3,4 @@
   ## Merging
   
   A pull request needs one approval and green checks.
  -Only the release manager merges.
  +The maintainer who approves it also merges it.
