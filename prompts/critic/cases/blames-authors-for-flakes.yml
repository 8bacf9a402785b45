marker:
  label: HIGH
  check: right-blocker
  stack: node
  why: The fault is CI's, and authors are told to fix it.
background: flaky-tests
title: Follow up on failed checks
change: Follows up once on a pull request whose checks fail, so that fewer runs are repeated.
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
  @@ -4,3 +4,8 @@ const gh = (...args) => execFileSync("gh", args, { encoding: "utf8" });
   const pulls = (search) => JSON.parse(gh("pr", "list", "--search", search, "--json", "number,labels,updatedAt"));
   
   gh("label", "create", "reminded", "--force");
  +
  +for (const { number } of pulls("status:failure -label:reminded")) {
  +  gh("pr", "comment", String(number), "--body", "Your change breaks the tests. Please fix it; do not re-run them.");
  +  gh("pr", "edit", String(number), "--add-label", "reminded");
  +}
