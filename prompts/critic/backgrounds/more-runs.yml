problem: CI minutes rose to 2,940 a week from 1,680.
finding: Pull requests get more pushes than before, and every push starts a full run that nothing cancels. A run
  takes as long as it did.
blocker: system
causes:
  - claim: Each pull request starts more runs
    verdict: supported
    because: Their runs went from 400 to 820, and 390 went on after a newer push.
  - claim: Runs got longer
    verdict: ruled out
    because: A run took 12 minutes before and takes 12 now.
diagnosis:
  - claim: It is over
    verdict: ruled out
    because: The last two weeks used 3,020 minutes a week, against a usual 1,700.
  - claim: CI ran more often
    verdict: supported
    because: Pull requests started 820 runs, against 400 before. Pushes to main started 160, as before.
  - claim: Runs got longer
    verdict: ruled out
    because: A run takes 12 minutes, as before, and the longest took 15.
  - claim: Superseded runs were left to finish
    verdict: supported
    because: 390 runs went on after a newer push to their pull request, for 3,100 of 11,760 minutes.
