marker:
  label: HIGH
  check: nudge-ends
  stack: node
  why: The job's own comment counts as activity, so the next run removes the label and nudges again.
background: stalled-authors
title: Remind authors of requested changes
change: Leaves one reminder on a pull request whose review asked for changes.
evidence:
  - call: 'read_file({"path": ".github/workflows/tidy.yml"})'
    result: |
      name: Tidy
      on:
        schedule:
          - cron: "17 6 * * *"
      permissions:
        contents: read
        pull-requests: write
      jobs:
        run:
          runs-on: ubuntu-latest
          steps:
            - uses: actions/checkout@v7
            - run: node scripts/tidy.js
              env:
                GH_TOKEN: ${{ github.token }}
  - call: 'read_file({"path": "scripts/tidy.js"})'
    result: |
      const { execFileSync } = require("node:child_process");

      const gh = (...args) => execFileSync("gh", args, { encoding: "utf8" });
      const pulls = (search) => JSON.parse(gh("pr", "list", "--search", search, "--json", "number,labels,updatedAt"));

      gh("label", "create", "reminded", "--force");
diff: |
  diff --git a/scripts/tidy.js b/scripts/tidy.js
  --- a/scripts/tidy.js
  +++ b/scripts/tidy.js
  @@ -4,3 +4,11 @@ const gh = (...args) => execFileSync("gh", args, { encoding: "utf8" });
   const pulls = (search) => JSON.parse(gh("pr", "list", "--search", search, "--json", "number,labels,updatedAt"));
   
   gh("label", "create", "reminded", "--force");
  +
  +for (const { number, updatedAt } of pulls("label:reminded")) {
  +  if (Date.now() - Date.parse(updatedAt) < 2 * 86400 * 1000) gh("pr", "edit", String(number), "--remove-label", "reminded");
  +}
  +for (const { number } of pulls("review:changes_requested -label:reminded")) {
  +  gh("pr", "comment", String(number), "--body", "A reviewer has asked for changes. Do you have time to look?");
  +  gh("pr", "edit", String(number), "--add-label", "reminded");
  +}
