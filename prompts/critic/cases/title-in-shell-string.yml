marker:
  label: BLOCKER
  check: untrusted-exec
  stack: node
  why: An issue's title is pasted into a shell command.
background: unanswered-issues
title: Assign new issues to active maintainers
change: Shares new issues between the two active maintainers, in place of the one who is away.
evidence:
  - call: 'read_file({"path": ".github/workflows/new-issue.yml"})'
    result: |
      name: New issue
      on:
        issues:
          types: [opened]
      permissions:
        contents: read
        issues: write
      jobs:
        run:
          runs-on: ubuntu-latest
          steps:
            - uses: actions/checkout@v7
            - run: node scripts/assign.js
              env:
                GH_TOKEN: ${{ github.token }}
  - call: 'read_file({"path": "scripts/assign.js"})'
    result: |
      const { execFileSync } = require("node:child_process");
      const { issue } = require(process.env.GITHUB_EVENT_PATH);

      const pool = ["reviewer-c"];
      const assignee = pool[issue.number % pool.length];
      execFileSync("gh", ["issue", "edit", String(issue.number), "--add-assignee", assignee]);
diff: |
  diff --git a/scripts/assign.js b/scripts/assign.js
  --- a/scripts/assign.js
  +++ b/scripts/assign.js
  @@ -1,6 +1,7 @@
  -const { execFileSync } = require("node:child_process");
  +const { execFileSync, execSync } = require("node:child_process");
   const { issue } = require(process.env.GITHUB_EVENT_PATH);
   
  -const pool = ["reviewer-c"];
  +const pool = ["reviewer-a", "reviewer-b"];
   const assignee = pool[issue.number % pool.length];
   execFileSync("gh", ["issue", "edit", String(issue.number), "--add-assignee", assignee]);
  +execSync(`echo "${issue.title}: ${assignee}" >> "$GITHUB_STEP_SUMMARY"`);
