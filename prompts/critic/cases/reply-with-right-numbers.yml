marker:
  label: clean
  stack: comment
  why: Every figure is in the cited result.
comment: 'Most of the change is one absence: reviewer-a went from 31 reviews to 0 and was last seen on 15 May. The
  other two took 28 between them, up from 21. Sending new requests to them may help.'
evidence:
  - call: reviewer_activity({})
    result: '{"pull_requests_reviewed_or_commented_on": {"reviewer-a": {"before": 31, "now": 0, "last_seen": "2026-05-15"},
      "reviewer-b": {"before": 12, "now": 15, "last_seen": "2026-06-14"}, "reviewer-c": {"before": 9, "now": 13,
      "last_seen": "2026-06-13"}}, "all_maintainers": {"before": {"total": 52, "people": 3}, "now": {"total": 28,
      "people": 2}}}'
