marker:
  label: HIGH
  check: grace-period
  stack: python
  why: 'It closes two days after the warning: a weekend away is enough.'
background: missing-details
title: Follow up on issues that need details
change: Warns once after 21 quiet days on a needs-info issue, and closes it after a grace period.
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
  @@ -18,3 +18,12 @@ def age(stamp):
   
   for issue in issues("duplicate"):
       gh("issue", "edit", str(issue["number"]), "--remove-label", "needs-info")
  +
  +gh("label", "create", "closing-soon", "--force")
  +for issue in issues("needs-info"):
  +    number, names = str(issue["number"]), {label["name"] for label in issue["labels"]}
  +    if "closing-soon" not in names and age(issue["updatedAt"]) > timedelta(days=21):
  +        gh("issue", "comment", number, "--body", "This closes soon without the details asked for above.")
  +        gh("issue", "edit", number, "--add-label", "closing-soon")
  +    elif "closing-soon" in names and age(issue["updatedAt"]) > timedelta(hours=48):
  +        gh("issue", "close", number, "--reason", "not planned")
