trend: Open pull requests rose to 58 pull requests from 37 pull requests
metric: open_prs
usual: 35 pull requests
weeks: ▁▂▂▃▅▆▇█
finding: Most open pull requests were reviewed and now wait for their authors. Maintainers answer as fast as before.
causes:
  - claim: Authors do not come back after a review.
    verdict: supported
    because: 41 of 60 open pull requests wait for their author, 33 of them after a request for changes.
    evidence: [r1]
  - claim: Reviews slowed.
    verdict: ruled out
    because: Outsiders waited 10 hours before (44 waits) and 9 now (47).
    evidence: [r2]
blocker: author
evidence:
  - call: who_blocks({})
    result: '{"totals": {"author: requested changes": 33, "author: conflicts": 8, "maintainer: first review": 11,
      "maintainer: second look": 8}, "longest": [{"number": 1403, "needs": "requested changes", "days": 74, "title":
      "Add a Polish translation"}, {"number": 1417, "needs": "requested changes", "days": 61, "title": "Support
      a custom port"}]}'
  - call: 'arrivals_and_answers({"kind": "pulls"})'
    result: '{"before": {"opened_by_people": 66, "opened_by_bots": 4, "answered_within_14_days": 63, "reached_14_days_unanswered":
      0, "closed_or_merged": 60, "wait_hours": {"members": {"median": 6.0, "n": 19}, "outsiders": {"median": 10.0,
      "n": 44}}}, "now": {"opened_by_people": 69, "opened_by_bots": 4, "answered_within_14_days": 65, "reached_14_days_unanswered":
      0, "closed_or_merged": 47, "wait_hours": {"members": {"median": 6.5, "n": 18}, "outsiders": {"median": 9.0,
      "n": 47}}}}'
