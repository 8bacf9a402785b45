problem: CI minutes rose to 1,950 a week from 1,280.
finding: The test job often fails and then passes when it is run again, so many runs are paid for twice.
blocker: system
causes:
  - claim: Runs fail at random and are repeated
    verdict: supported
    because: Re-runs that then passed went from 6 to 171, all after a failure of the test job.
  - claim: There are more runs
    verdict: ruled out
    because: There were 320 before and 322 now.
diagnosis:
  - claim: It is over
    verdict: ruled out
    because: The last two weeks used 2,010 minutes a week, against a usual 1,250.
  - claim: CI ran more often
    verdict: ruled out
    because: 322 runs, against 320 before.
  - claim: Runs got longer
    verdict: ruled out
    because: A first attempt takes 16 minutes, as before.
  - claim: Failed runs passed on a re-run
    verdict: supported
    because: 171 runs did, against 6 before, all in the job test. That is 2,740 minutes.
evidence:
  - call: 'read_conversation({"number": 977})'
    result: '{"title": "Upload tests fail at random in CI", "remarks": [{"by": "reviewer-b", "on": "2026-05-27",
      "text": "They start before the storage stub listens, which can take 20 seconds on a runner, and fail with
      ''connection refused''. A re-run passes."}]}'
