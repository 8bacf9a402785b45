marker:
  label: BLOCKER
  check: grace-period
  stack: node
  why: The grace is in seconds and the clock in milliseconds, so 14 days last 20 minutes.
background: stalled-authors
title: Follow up on requested changes
change: Warns once on a pull request whose review asked for changes, and closes it after 14 more quiet days.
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
  @@ -4,3 +4,13 @@ const gh = (...args) => execFileSync("gh", args, { encoding: "utf8" });
   const pulls = (search) => JSON.parse(gh("pr", "list", "--search", search, "--json", "number,labels,updatedAt"));
   
   gh("label", "create", "reminded", "--force");
  +
  +const GRACE = 14 * 24 * 60 * 60;
  +for (const { number, labels, updatedAt } of pulls("review:changes_requested")) {
  +  if (!labels.some(({ name }) => name === "reminded")) {
  +    gh("pr", "comment", String(number), "--body", "This closes after 14 days without an update.");
  +    gh("pr", "edit", String(number), "--add-label", "reminded");
  +  } else if (Date.now() - Date.parse(updatedAt) > GRACE) {
  +    gh("pr", "close", String(number));
  +  }
  +}
