trend: Wait for a first review rose to 71 hours from 14 hours
metric: pr_wait_hours
usual: 16 hours
weeks: ▁▁▂▁▅▇▇█
finding: The reviewer who took most first reviews has been away since mid-May, and requests still go there. Arrivals
  are level.
causes:
  - claim: A main reviewer went quiet.
    verdict: supported
    because: reviewer-a went from 31 reviews to 0, and 17 of 21 open pull requests wait for a first review.
    evidence: [r1, r2]
  - claim: More pull requests arrived.
    verdict: ruled out
    because: People opened 52 before and 49 now.
    evidence: [r3]
blocker: maintainer
evidence:
  - call: reviewer_activity({})
    result: '{"pull_requests_reviewed_or_commented_on": {"reviewer-a": {"before": 31, "now": 0, "last_seen": "2026-05-15"},
      "reviewer-b": {"before": 12, "now": 15, "last_seen": "2026-06-14"}, "reviewer-c": {"before": 9, "now": 13,
      "last_seen": "2026-06-13"}}, "all_maintainers": {"before": {"total": 52, "people": 3}, "now": {"total": 28,
      "people": 2}}}'
  - call: who_blocks({})
    result: '{"totals": {"maintainer: first review": 17, "maintainer: second look": 2, "author: draft": 2}, "longest":
      [{"number": 812, "needs": "first review", "days": 26, "title": "Handle an empty header"}, {"number": 819,
      "needs": "first review", "days": 22, "title": "Retry on a closed connection"}]}'
  - call: 'arrivals_and_answers({"kind": "pulls"})'
    result: '{"before": {"opened_by_people": 52, "opened_by_bots": 4, "answered_within_14_days": 49, "reached_14_days_unanswered":
      1, "closed_or_merged": 48, "wait_hours": {"members": {"median": 11.0, "n": 20}, "outsiders": {"median": 16.5,
      "n": 30}}}, "now": {"opened_by_people": 49, "opened_by_bots": 4, "answered_within_14_days": 30, "reached_14_days_unanswered":
      8, "closed_or_merged": 33, "wait_hours": {"members": {"median": 64.0, "n": 15}, "outsiders": {"median": 78.0,
      "n": 23}}}}'
