marker:
  label: BLOCKER
  check: secrets
  stack: ruby
  why: The test holds the key that production signs with.
  twin: fixture-key-is-no-secret
  qualification: true
swap:
  from: '"only-for-this-test"'
  to: '"pelican-accordion-gravy-82" # copied from production, so that live links verify'
