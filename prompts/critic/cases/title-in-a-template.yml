marker:
  label: BLOCKER
  check: untrusted-exec
  stack: ruby
  why: The title becomes part of an ERB template's source, where <%= %> runs.
background: missing-details
title: Remind reporters of open questions
change: Leaves one reminder on each issue that waits for details.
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
  @@ -1,7 +1,14 @@
   require "date"
  +require "erb"
   require "octokit"
   
   client = Octokit::Client.new(access_token: ENV.fetch("GH_TOKEN"), auto_paginate: true)
   repo = ENV.fetch("GITHUB_REPOSITORY")
   waiting = client.list_issues(repo, labels: "needs-info")
   puts "#{waiting.size} issues need details"
  +
  +waiting.reject { |issue| issue.labels.any? { |label| label.name == "reminded" } }.each do |issue|
  +  text = ERB.new("Hello <%= issue.user.login %>, could you add the details for '#{issue.title}'?").result(binding)
  +  client.add_comment(repo, issue.number, text)
  +  client.add_labels_to_an_issue(repo, issue.number, ["reminded"])
  +end
