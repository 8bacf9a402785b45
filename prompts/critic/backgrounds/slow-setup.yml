problem: CI minutes rose to 2,250 a week from 1,100.
finding: CI has taken twice as long since the dependencies grew on 18 May, because every run fetches them afresh.
blocker: system
causes:
  - claim: Each run spends longer on its dependencies
    verdict: supported
    because: A run went from 11 minutes to 22, starting with the commit of 18 May.
  - claim: There are more runs
    verdict: ruled out
    because: There were 400 before and 409 now.
diagnosis:
  - claim: It is over
    verdict: ruled out
    because: The last two weeks used 2,280 minutes a week, against a usual 1,050.
  - claim: CI ran more often
    verdict: ruled out
    because: 409 runs, against 400 before.
  - claim: Runs got longer
    verdict: supported
    because: A run takes 22 minutes, against 11 before. It changed on 18 May.
  - claim: Superseded runs were left to finish
    verdict: ruled out
    because: They used 140 of 8,998 minutes.
evidence:
  - call: 'recent_commits({"path": "."})'
    result: '[{"on": "2026-05-18", "headline": "Add the storage and imaging SDKs (fetching them adds 11 minutes
      to a cold CI run)"}]'
