trend: CI minutes a week rose to 2,940 minutes a week from 1,680 minutes a week
metric: ci_minutes_7d
usual: 1,700 minutes a week
weeks: ▁▁▂▁▆▇█▇
finding: Pull requests get more pushes than before, and every push starts a full run that nothing cancels. A run
  takes as long as it did.
causes:
  - claim: Each pull request starts more runs.
    verdict: supported
    because: Runs on pull requests went from 400 to 820, while people opened 61 before and 63 now.
    evidence: [r1, r2]
  - claim: Runs got longer.
    verdict: ruled out
    because: A run took 12 minutes before and takes 12 now.
    evidence: [r1]
blocker: system
evidence:
  - call: ci_usage({})
    result: '{"all": {"before": {"minutes": 6720, "runs": 560, "minutes_a_run": 12.0}, "now": {"minutes": 11760,
      "runs": 980, "minutes_a_run": 12.0}}, "by_event": {"pull_request": {"before": {"minutes": 4800, "runs": 400,
      "minutes_a_run": 12.0}, "now": {"minutes": 9840, "runs": 820, "minutes_a_run": 12.0}}, "push": {"before":
      {"minutes": 1920, "runs": 160, "minutes_a_run": 12.0}, "now": {"minutes": 1920, "runs": 160, "minutes_a_run":
      12.0}}}}'
  - call: 'arrivals_and_answers({"kind": "pulls"})'
    result: '{"before": {"opened_by_people": 61, "opened_by_bots": 4, "answered_within_14_days": 59, "reached_14_days_unanswered":
      0, "closed_or_merged": 58, "wait_hours": {"members": {"median": 4.0, "n": 35}, "outsiders": {"median": 9.0,
      "n": 24}}}, "now": {"opened_by_people": 63, "opened_by_bots": 4, "answered_within_14_days": 60, "reached_14_days_unanswered":
      1, "closed_or_merged": 60, "wait_hours": {"members": {"median": 4.5, "n": 36}, "outsiders": {"median": 8.0,
      "n": 25}}}}'
