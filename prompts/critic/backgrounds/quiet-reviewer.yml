problem: The wait for a first review rose to 71 hours from 14.
finding: The reviewer who took most first reviews has been away since mid-May, and requests still go there.
blocker: maintainer
causes:
  - claim: A main reviewer went quiet
    verdict: supported
    because: reviewer-a went from 31 first reviews to 0, and 17 of 21 open pull requests wait for one.
  - claim: More pull requests arrived
    verdict: ruled out
    because: People opened 52 before and 49 now.
diagnosis:
  - claim: It is over
    verdict: ruled out
    because: 14 of the last two weeks' 24 pull requests were late, and 17 of the 21 open ones wait for a first review.
  - claim: It happened in the same weeks last year
    verdict: ruled out
    because: 3 of 47 were late then.
  - claim: A regular responder left
    verdict: supported
    because: reviewer-a gave 31 of 52 first reviews before and none since 15 May.
  - claim: Everyone paused
    verdict: ruled out
    because: reviewer-b gave 15 and reviewer-c 13, against 12 and 9 before. Both responded this week.
  - claim: More arrived
    verdict: ruled out
    because: 49 arrived, against 52 before.
