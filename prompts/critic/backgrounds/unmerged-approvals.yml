problem: The time to merge rose to 148 hours from 52.
finding: Pull requests are approved as fast as before, and then wait for somebody to merge them.
blocker: maintainer
causes:
  - claim: Approved pull requests are left unmerged
    verdict: supported
    because: 19 of 27 open pull requests are approved and wait for a merge.
  - claim: First reviews slowed
    verdict: ruled out
    because: They took 12 hours before and take 13 now.
diagnosis:
  - claim: It is over
    verdict: ruled out
    because: The last two weeks' median is 160 hours, against a usual 55.
  - claim: More arrived
    verdict: ruled out
    because: 57 arrived, against 55 before.
  - claim: First reviews slowed
    verdict: ruled out
    because: They take 13 hours, against 12 before.
  - claim: Maintainers fell behind
    verdict: supported
    because: 19 of 27 open pull requests are approved and wait for a merge, against 3 before.
