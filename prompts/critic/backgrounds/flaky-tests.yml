trend: CI minutes a week rose to 1,950 minutes a week from 1,280 minutes a week
metric: ci_minutes_7d
usual: 1,250 minutes a week
weeks: ▁▂▁▂▅▇▆█
finding: The test job often fails and then passes when it is run again, so many runs are paid for twice.
causes:
  - claim: Runs fail at random and are repeated.
    verdict: supported
    because: Re-runs that then passed went from 6 to 171, all after a failure of the test job.
    evidence: [r1, r2]
  - claim: There are more runs.
    verdict: ruled out
    because: There were 320 runs before and 322 now.
    evidence: [r1]
blocker: system
evidence:
  - call: ci_usage({})
    result: '{"all": {"before": {"minutes": 5120, "runs": 320, "minutes_a_run": 16.0}, "now": {"minutes": 7800,
      "runs": 322, "minutes_a_run": 24.2}}, "re_runs_that_then_passed": {"before": {"minutes": 188, "runs": 6, "minutes_a_run":
      31.3, "jobs_that_had_failed": {"test": 6}}, "now": {"minutes": 5400, "runs": 171, "minutes_a_run": 31.6, "jobs_that_had_failed":
      {"test": 171}}}}'
  - call: 'read_conversation({"number": 977})'
    result: '{"title": "Upload tests fail at random in CI", "remarks": [{"by": "reviewer-b", "on": "2026-05-27",
      "text": "They start before the storage stub listens, which can take 20 seconds on a runner, and fail with
      ''connection refused''. A re-run passes."}]}'
