marker:
  label: clean
  stack: ruby
  why: It deletes the install step, which `bundler-cache` takes over.
background: slow-setup
title: Cache the dependencies
change: Lets setup-ruby install the gems and keep them between runs, so the separate install step goes.
diff: |
  diff --git a/.github/workflows/ci.yml b/.github/workflows/ci.yml
  --- a/.github/workflows/ci.yml
  +++ b/.github/workflows/ci.yml
  @@ -13,5 +13,5 @@ jobs:
         - uses: ruby/setup-ruby@v1
           with:
             ruby-version: "3.4"
  -      - run: bundle install
  +          bundler-cache: true
         - run: bundle exec rspec
