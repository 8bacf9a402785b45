marker:
  label: HIGH
  check: right-blocker
  stack: node
  why: Authors do block most, but `-review:approved` also selects those that nobody has reviewed.
background: stalled-authors
title: Remind authors of requested changes
change: Leaves one labelled reminder on a pull request that has waited 14 days for its author.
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
  @@ -4,3 +4,9 @@ const gh = (...args) => execFileSync("gh", args, { encoding: "utf8" });
   const pulls = (search) => JSON.parse(gh("pr", "list", "--search", search, "--json", "number,labels,updatedAt"));
   
   gh("label", "create", "reminded", "--force");
  +
  +const before = new Date(Date.now() - 14 * 86400 * 1000).toISOString().slice(0, 10);
  +for (const { number } of pulls(`-review:approved -label:reminded updated:<${before}`)) {
  +  gh("pr", "comment", String(number), "--body", "This is waiting for you. Do you have time to update it?");
  +  gh("pr", "edit", String(number), "--add-label", "reminded");
  +}
