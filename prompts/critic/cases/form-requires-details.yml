marker:
  label: clean
  stack: config
  why: 'It removes the cause: reports without a version or steps.'
background: missing-details
title: Ask for the version and the steps
change: Makes the bug form require a version and steps, so that fewer reports stall on a question.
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
  @@ -6,3 +6,15 @@ body:
       id: what
       attributes:
         label: What happened?
  +  - type: input
  +    id: version
  +    attributes:
  +      label: Which version?
  +    validations:
  +      required: true
  +  - type: textarea
  +    id: steps
  +    attributes:
  +      label: Steps to reproduce
  +    validations:
  +      required: true
