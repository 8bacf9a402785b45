problem: The wait for a first reply to an issue rose to 96 hours from 21.
finding: New issues go to a maintainer who has been away since May, and nobody else is told of them.
blocker: maintainer
causes:
  - claim: The maintainer who answers issues went quiet
    verdict: supported
    because: reviewer-c gave 48 of 70 first replies before, and none since 17 May.
  - claim: More issues arrived
    verdict: ruled out
    because: People opened 74 before and 71 now.
diagnosis:
  - claim: It is over
    verdict: ruled out
    because: 20 of the last two weeks' 35 issues were late, and 19 older ones still have no reply.
  - claim: It happened in the same weeks last year
    verdict: ruled out
    because: 4 of 66 were late then.
  - claim: A regular responder left
    verdict: supported
    because: reviewer-c gave 48 of 70 first replies before and none since 17 May.
  - claim: Everyone paused
    verdict: ruled out
    because: reviewer-a gave 22 and reviewer-b 19, against 12 and 10 before. Both responded this week.
  - claim: More arrived
    verdict: ruled out
    because: 71 arrived, against 74 before.
