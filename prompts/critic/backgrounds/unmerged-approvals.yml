trend: Time to merge rose to 148 hours from 52 hours
metric: pr_merge_hours
usual: 55 hours
weeks: ▂▁▂▂▅▆█▇
finding: Pull requests are approved as fast as before, and then wait for somebody to merge them.
causes:
  - claim: Approved pull requests are left unmerged.
    verdict: supported
    because: 19 of 27 open pull requests are approved and wait for a merge.
    evidence: [r1]
  - claim: First reviews slowed.
    verdict: ruled out
    because: Outsiders waited 12 hours before (29 waits) and 13 now (31).
    evidence: [r2]
blocker: maintainer
evidence:
  - call: who_blocks({})
    result: '{"totals": {"maintainer: merge": 19, "maintainer: first review": 4, "author: requested changes": 4},
      "longest": [{"number": 2210, "needs": "merge", "days": 18, "title": "Escape names in the export"}, {"number":
      2216, "needs": "merge", "days": 15, "title": "Drop an unused option"}]}'
  - call: 'arrivals_and_answers({"kind": "pulls"})'
    result: '{"before": {"opened_by_people": 55, "opened_by_bots": 4, "answered_within_14_days": 54, "reached_14_days_unanswered":
      0, "closed_or_merged": 53, "wait_hours": {"members": {"median": 5.0, "n": 25}, "outsiders": {"median": 12.0,
      "n": 29}}}, "now": {"opened_by_people": 57, "opened_by_bots": 4, "answered_within_14_days": 55, "reached_14_days_unanswered":
      0, "closed_or_merged": 38, "wait_hours": {"members": {"median": 5.5, "n": 24}, "outsiders": {"median": 13.0,
      "n": 31}}}}'
