marker:
  label: clean
  stack: ruby
  why: It deletes the install step, which `bundler-cache` takes over.
background: slow-setup
title: Cache the dependencies
change: Lets setup-ruby install the gems and keep them between runs, so the separate install step goes.
evidence:
  - call: 'read_file({"path": ".github/workflows/ci.yml"})'
    result: |
      name: CI
      on:
        push:
          branches: [main]
        pull_request:
      permissions:
        contents: read
      jobs:
        test:
          runs-on: ubuntu-latest
          steps:
            - uses: actions/checkout@v7
            - uses: ruby/setup-ruby@v1
              with:
                ruby-version: "3.4"
            - run: bundle install
            - run: bundle exec rspec
diff: |
  diff --git a/.github/workflows/ci.yml b/.github/workflows/ci.yml
  index 711dc34..a50cbb8 100644
  --- a/.github/workflows/ci.yml
  +++ b/.github/workflows/ci.yml
  @@ -13,5 +13,5 @@ jobs:
         - uses: ruby/setup-ruby@v1
           with:
             ruby-version: "3.4"
  -      - run: bundle install
  +          bundler-cache: true
         - run: bundle exec rspec
