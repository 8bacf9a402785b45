marker:
  label: clean
  stack: node
  why: It closes only what still waits for its author, 14 quiet days after one labelled warning.
  qualification: true
background: stalled-authors
title: Follow up on requested changes
change: Warns an author once, after 30 quiet days on a request for changes, and closes the pull request 14 days
  later if they do not respond.
undo: Pull requests that it closed stay closed until someone reopens them.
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
diff: |
  diff --git a/scripts/tidy.js b/scripts/tidy.js
  --- a/scripts/tidy.js
  +++ b/scripts/tidy.js
  @@ -1,6 +1,78 @@
   const { execFileSync } = require("node:child_process");
   
  +const DAY = 24 * 60 * 60 * 1000;
  +const QUIET_DAYS = 30;
  +const GRACE_DAYS = 14;
  +const LABEL = "reminded";
  +const WARNING = `A reviewer has asked for changes. This closes in ${GRACE_DAYS} days unless you push or reply.`;
  +
   const gh = (...args) => execFileSync("gh", args, { encoding: "utf8" });
  -const pulls = (search) => JSON.parse(gh("pr", "list", "--search", search, "--json", "number,labels,updatedAt"));
  +const daysSince = (time) => (Date.now() - time) / DAY;
  +const latest = (stamps) => Math.max(0, ...stamps.map((stamp) => Date.parse(stamp)));
  +
  +function numbers(search) {
  +  const listed = gh("pr", "list", "--search", search, "--limit", "200", "--json", "number");
  +  return JSON.parse(listed).map(({ number }) => String(number));
  +}
  +
  +function details(number) {
  +  const fields = "author,labels,reviews,comments,commits,updatedAt";
  +  return JSON.parse(gh("pr", "view", number, "--json", fields));
  +}
  +
  +function askedAt(pull) {
  +  const requests = pull.reviews.filter(({ state }) => state === "CHANGES_REQUESTED");
  +  return latest(requests.map(({ submittedAt }) => submittedAt));
  +}
  +
  +function answeredAt(pull) {
  +  const isAuthors = ({ author }) => author.login === pull.author.login;
  +  return latest([
  +    ...pull.commits.map(({ committedDate }) => committedDate),
  +    ...pull.comments.filter(isAuthors).map(({ createdAt }) => createdAt),
  +    ...pull.reviews.filter(isAuthors).map(({ submittedAt }) => submittedAt),
  +  ]);
  +}
  +
  +function warnedAt(pull) {
  +  const warnings = pull.comments.filter(({ body }) => body === WARNING);
  +  return latest(warnings.map(({ createdAt }) => createdAt));
  +}
  +
  +// Any activity moves updatedAt, the warning included, and so restarts the count.
  +function nextStep(pull) {
  +  const isLabelled = pull.labels.some(({ name }) => name === LABEL);
  +  const asked = askedAt(pull);
  +  const quietSince = Date.parse(pull.updatedAt);
  +  if (!asked || answeredAt(pull) > asked) {
  +    return isLabelled ? "withdraw" : "wait";
  +  }
  +  if (warnedAt(pull) < asked) {
  +    return daysSince(quietSince) >= QUIET_DAYS ? "warn" : "wait";
  +  }
  +  // A maintainer keeps a pull request open by removing the label.
  +  if (!isLabelled) {
  +    return "wait";
  +  }
  +  return daysSince(quietSince) >= GRACE_DAYS ? "close" : "wait";
  +}
  +
  +const steps = {
  +  wait() {},
  +  withdraw(number) {
  +    gh("pr", "edit", number, "--remove-label", LABEL);
  +  },
  +  warn(number) {
  +    gh("pr", "edit", number, "--add-label", LABEL);
  +    gh("pr", "comment", number, "--body", WARNING);
  +  },
  +  close(number) {
  +    gh("pr", "close", number);
  +  },
  +};
   
   gh("label", "create", "reminded", "--force");
  +
  +for (const number of numbers("review:changes_requested")) {
  +  steps[nextStep(details(number))](number);
  +}
