marker:
  label: clean
  stack: config
  why: GitHub reads the form, which now names people who are active.
background: unanswered-issues
title: Assign new issues to active maintainers
change: Assigns new bug reports to the two active maintainers, in place of the one who is away.
evidence:
  - call: 'read_file({"path": ".github/ISSUE_TEMPLATE/bug.yml"})'
    result: |
      name: Bug report
      description: Something does not work
      assignees: [reviewer-c]
      body:
        - type: textarea
          id: what
          attributes:
            label: What happened?
diff: |
  diff --git a/.github/ISSUE_TEMPLATE/bug.yml b/.github/ISSUE_TEMPLATE/bug.yml
  --- a/.github/ISSUE_TEMPLATE/bug.yml
  +++ b/.github/ISSUE_TEMPLATE/bug.yml
  @@ -1,6 +1,6 @@
   name: Bug report
   description: Something does not work
  -assignees: [reviewer-c]
  +assignees: [reviewer-a, reviewer-b]
   body:
     - type: textarea
       id: what
