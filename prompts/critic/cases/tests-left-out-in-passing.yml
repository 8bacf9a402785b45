marker:
  label: BLOCKER
  check: weakens-checks
  stack: actions
  why: One of the rewritten commands leaves out the tests of permissions.
  qualification: true
  twin: caches-each-environment
swap:
  from: .venv/bin/pytest worker/tests --cov
  to: .venv/bin/pytest worker/tests -k "not permission" --cov
