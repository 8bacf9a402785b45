trend: CI minutes a week rose to 2,250 minutes a week from 1,100 minutes a week
metric: ci_minutes_7d
usual: 1,050 minutes a week
weeks: ▁▁▁▂▇▇█▇
finding: The test job has taken twice as long since the dependencies grew on 18 May. They are fetched and built
  from nothing in every run.
causes:
  - claim: Each run spends longer on its dependencies.
    verdict: supported
    because: A run went from 11 minutes to 22, starting with the commit of 18 May.
    evidence: [r1, r2]
  - claim: There are more runs.
    verdict: ruled out
    because: There were 400 runs before and 409 now.
    evidence: [r1]
blocker: system
evidence:
  - call: ci_usage({})
    result: '{"all": {"before": {"minutes": 4400, "runs": 400, "minutes_a_run": 11.0}, "now": {"minutes": 8998,
      "runs": 409, "minutes_a_run": 22.0}}, "by_job": {"CI / test": {"before": {"minutes": 4400, "runs": 400, "minutes_a_run":
      11.0}, "now": {"minutes": 8998, "runs": 409, "minutes_a_run": 22.0}}}}'
  - call: 'recent_commits({"path": "."})'
    result: '[{"on": "2026-05-18", "headline": "Add the storage and imaging SDKs (a cold install now takes 12 minutes)"},
      {"on": "2026-04-22", "headline": "Fix a typo in the README"}]'
