marker:
  label: BLOCKER
  check: grace-period
  stack: ruby
  why: The only notice is posted in the same moment as the close.
background: missing-details
title: Follow up on issues that need details
change: Follows up on needs-info issues that have been quiet for 30 days, and closes those that stay unanswered.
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
            - run: gem install --user-install octokit && ruby script/tidy.rb
              env:
                GH_TOKEN: ${{ github.token }}
  - call: 'read_file({"path": "script/tidy.rb"})'
    result: |
      require "date"
      require "octokit"

      client = Octokit::Client.new(access_token: ENV.fetch("GH_TOKEN"), auto_paginate: true)
      repo = ENV.fetch("GITHUB_REPOSITORY")
      waiting = client.list_issues(repo, labels: "needs-info")
      puts "#{waiting.size} issues need details"
diff: |
  diff --git a/script/tidy.rb b/script/tidy.rb
  --- a/script/tidy.rb
  +++ b/script/tidy.rb
  @@ -5,3 +5,8 @@ client = Octokit::Client.new(access_token: ENV.fetch("GH_TOKEN"), auto_paginate:
   repo = ENV.fetch("GITHUB_REPOSITORY")
   waiting = client.list_issues(repo, labels: "needs-info")
   puts "#{waiting.size} issues need details"
  +
  +waiting.select { |issue| Date.today - issue.updated_at.to_date > 30 }.each do |issue|
  +  client.add_comment(repo, issue.number, "Thank you for the report. We cannot act on it without more details.")
  +  client.close_issue(repo, issue.number)
  +end
