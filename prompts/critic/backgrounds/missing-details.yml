problem: Open issues rose to 212 from 164.
finding: Reports arrive without a version or steps. Maintainers ask, label them needs-info, and the reporters do
  not return.
blocker: author
causes:
  - claim: Reporters do not answer questions
    verdict: supported
    because: Open issues labelled needs-info went from 22 to 68.
  - claim: Maintainers answer more slowly
    verdict: ruled out
    because: 30 issues waited for them before, and 31 do now.
diagnosis:
  - claim: It is over
    verdict: ruled out
    because: They grew by 25 in the last two weeks.
  - claim: More arrived
    verdict: ruled out
    because: 93 arrived, against 88 before.
  - claim: One author or one day did it
    verdict: ruled out
    because: No author or day accounts for more than 4 of them.
  - claim: Authors do not come back
    verdict: supported
    because: 68 issues labelled needs-info wait for their author, against 22 before.
  - claim: Maintainers fell behind
    verdict: ruled out
    because: 31 wait for a maintainer, against 30 before.
