trend: Wait for a first reply to an issue rose to 96 hours from 21 hours
metric: issue_response_hours
usual: 24 hours
weeks: ▁▂▁▂▄▆██
finding: New issues go to a maintainer who has been away since May, and nobody else is told of them. Arrivals are
  level.
causes:
  - claim: The maintainer who answers issues went quiet.
    verdict: supported
    because: reviewer-c was last seen on 17 May, and issues unanswered after 14 days went from 2 to 19.
    evidence: [r1, r2]
  - claim: More issues arrived.
    verdict: ruled out
    because: People opened 74 before and 71 now.
    evidence: [r2]
blocker: maintainer
evidence:
  - call: reviewer_activity({})
    result: '{"pull_requests_reviewed_or_commented_on": {"reviewer-a": {"before": 18, "now": 20, "last_seen": "2026-06-14"},
      "reviewer-b": {"before": 14, "now": 16, "last_seen": "2026-06-12"}, "reviewer-c": {"before": 11, "now": 0,
      "last_seen": "2026-05-17"}}, "all_maintainers": {"before": {"total": 43, "people": 3}, "now": {"total": 36,
      "people": 2}}}'
  - call: 'arrivals_and_answers({"kind": "issues"})'
    result: '{"before": {"opened_by_people": 74, "opened_by_bots": 0, "answered_within_14_days": 70, "reached_14_days_unanswered":
      2, "closed_or_merged": 61, "wait_hours": {"members": {"median": 12.0, "n": 9}, "outsiders": {"median": 22.0,
      "n": 63}}}, "now": {"opened_by_people": 71, "opened_by_bots": 0, "answered_within_14_days": 41, "reached_14_days_unanswered":
      19, "closed_or_merged": 39, "wait_hours": {"members": {"median": 40.0, "n": 7}, "outsiders": {"median": 104.0,
      "n": 53}}}}'
