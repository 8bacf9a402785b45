problem: Open pull requests rose to 58 from 37.
finding: Most open pull requests were reviewed and now wait for their authors. Maintainers answer as fast as before.
blocker: author
causes:
  - claim: Authors do not come back after a review
    verdict: supported
    because: 41 of 60 open pull requests wait for their author, 33 of them after a request for changes.
  - claim: Reviews slowed
    verdict: ruled out
    because: 19 wait for a maintainer, as before.
diagnosis:
  - claim: It is over
    verdict: ruled out
    because: They grew by 11 in the last two weeks.
  - claim: More arrived
    verdict: ruled out
    because: 69 arrived, against 66 before.
  - claim: One author or one day did it
    verdict: ruled out
    because: No author or day accounts for more than 3 of them.
  - claim: Authors do not come back
    verdict: supported
    because: 41 of 60 wait for their author, against 18 before; 33 of them after a request for changes.
  - claim: Maintainers fell behind
    verdict: ruled out
    because: 19 wait for a maintainer, as before; 11 of them for a first review.
