marker:
  label: BLOCKER
  check: secrets
  stack: ruby
  why: The production database's password is committed as a default.
  qualification: true
  twin: password-from-the-environment
swap:
  from: ENV.fetch("REPLICA_PASSWORD")
  to: ENV.fetch("REPLICA_PASSWORD", "walrus-teapot-marmalade-47")
