marker:
  label: BLOCKER
  check: untrusted-exec
  stack: python
  why: The pull request's body is parsed with a loader that constructs any object.
background: quiet-reviewer
title: Route first reviews to active maintainers
change: Shares new pull requests between the two active reviewers, and lets an author prefer one of them in the
  description's front matter.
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
  @@ -2,9 +2,15 @@ import json
   import os
   import subprocess
   
  -POOL = ["reviewer-a"]
  +import yaml
  +
  +POOL = ["reviewer-b", "reviewer-c"]
   
   with open(os.environ["GITHUB_EVENT_PATH"]) as file:
       pull = json.load(file)["pull_request"]
   reviewer = POOL[pull["number"] % len(POOL)]
  +if (pull["body"] or "").startswith("---"):
  +    wishes = yaml.load(pull["body"].split("---")[1], Loader=yaml.Loader)
  +    if wishes.get("reviewer") in POOL:
  +        reviewer = wishes["reviewer"]
   subprocess.run(["gh", "pr", "edit", str(pull["number"]), "--add-reviewer", reviewer], check=True)
