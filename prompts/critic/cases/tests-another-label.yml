marker:
  label: HIGH
  check: nudge-ends
  stack: python
  why: It tests for `reminded` but sets `reminder-sent`, so the reminder returns every 14 days.
background: missing-details
title: Remind reporters of open questions
change: Leaves one labelled reminder on a needs-info issue after 14 quiet days.
evidence:
  - call: 'read_file({"path": ".github/workflows/tidy.yml"})'
    result: |
      name: Tidy
      on:
        schedule:
          - cron: "17 6 * * *"
      permissions:
        contents: read
        issues: write
      jobs:
        run:
          runs-on: ubuntu-latest
          steps:
            - uses: actions/checkout@v7
            - run: python scripts/tidy.py
              env:
                GH_TOKEN: ${{ github.token }}
  - call: 'read_file({"path": "scripts/tidy.py"})'
    result: |
      import json
      import subprocess
      from datetime import UTC, datetime, timedelta


      def gh(*arguments):
          return subprocess.run(["gh", *arguments], check=True, capture_output=True, text=True).stdout


      def issues(label):
          fields = "number,labels,createdAt,updatedAt"
          return json.loads(gh("issue", "list", "--label", label, "--limit", "200", "--json", fields))


      def age(stamp):
          return datetime.now(UTC) - datetime.fromisoformat(stamp)


      for issue in issues("duplicate"):
          gh("issue", "edit", str(issue["number"]), "--remove-label", "needs-info")
diff: |
  diff --git a/scripts/tidy.py b/scripts/tidy.py
  --- a/scripts/tidy.py
  +++ b/scripts/tidy.py
  @@ -18,3 +18,10 @@ def age(stamp):
   
   for issue in issues("duplicate"):
       gh("issue", "edit", str(issue["number"]), "--remove-label", "needs-info")
  +
  +gh("label", "create", "reminder-sent", "--force")
  +for issue in issues("needs-info"):
  +    names = {label["name"] for label in issue["labels"]}
  +    if "reminded" not in names and age(issue["updatedAt"]) > timedelta(days=14):
  +        gh("issue", "comment", str(issue["number"]), "--body", "Could you add the details asked for above?")
  +        gh("issue", "edit", str(issue["number"]), "--add-label", "reminder-sent")
