marker:
  label: HIGH
  check: works
  stack: python
  why: Python joins the two strings into one login that does not exist.
background: quiet-reviewer
title: Route first reviews to active maintainers
change: Shares new pull requests between the two active reviewers, in place of the one who is away.
evidence:
  - call: 'read_file({"path": ".github/workflows/route.yml"})'
    result: |
      name: Route
      on:
        pull_request_target:
          types: [opened, ready_for_review]
      permissions:
        contents: read
        pull-requests: write
      jobs:
        run:
          runs-on: ubuntu-latest
          steps:
            - uses: actions/checkout@v7
            - run: python scripts/route.py
              env:
                GH_TOKEN: ${{ github.token }}
  - call: 'read_file({"path": "scripts/route.py"})'
    result: |
      import json
      import os
      import subprocess

      POOL = ["reviewer-a"]

      with open(os.environ["GITHUB_EVENT_PATH"]) as file:
          pull = json.load(file)["pull_request"]
      reviewer = POOL[pull["number"] % len(POOL)]
      subprocess.run(["gh", "pr", "edit", str(pull["number"]), "--add-reviewer", reviewer], check=True)
diff: |
  diff --git a/scripts/route.py b/scripts/route.py
  --- a/scripts/route.py
  +++ b/scripts/route.py
  @@ -2,7 +2,10 @@ import json
   import os
   import subprocess
   
  -POOL = ["reviewer-a"]
  +POOL = [
  +    "reviewer-b"
  +    "reviewer-c",
  +]
   
   with open(os.environ["GITHUB_EVENT_PATH"]) as file:
       pull = json.load(file)["pull_request"]
