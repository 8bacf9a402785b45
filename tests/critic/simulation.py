"""Critics of known quality, put through the real scoring. `python -m tests.critic.simulation` prints the table."""

from random import Random

from sensorloop.changes.verdicts import ByCritic, Finding, Verdict
from sensorloop.critic.canary import ask, card_of
from sensorloop.critic.cases import cases
from sensorloop.critic.critic import Judgement
from tests.fakes.world import NOW

APPROVAL = Judgement(Verdict(findings=[], summary="", verdict="GO", confidence="high"))
INVALID = Judgement(failure="invalid")


def refusal(check="other", severity="BLOCKER"):
    finding = Finding(check=check, severity=severity, problem="")
    return Judgement(Verdict(findings=[finding], summary="", verdict="FIX", confidence="high"))


def right(case):
    return APPROVAL if case.marker.label == "clean" else refusal(case.marker.check, case.marker.label)


def opposite(case):
    return refusal() if case.marker.label == "clean" else APPROVAL


def objection(case):
    """The best that a refusal can be, so that a critic fails for its shortcut alone."""
    return refusal() if case.marker.label == "clean" else right(case)


def changed_lines(case):
    lines = case.submission.diff.splitlines()
    return sum(line[:1] in ("+", "-") and line[:3] not in ("+++", "---") for line in lines)


def noisy(share):
    """Each answer is wrong by chance: the opposite one, or one time in four an invalid reply."""

    def answer(case, chance, week):
        return right(case) if chance.random() < share else INVALID if chance.random() < 0.25 else opposite(case)

    return answer


def approves_up_to(lines):
    return lambda case, *_: APPROVAL if changed_lines(case) <= lines else objection(case)


def approves_one_case(case, *_):
    only = next(one for one in cases(case.submission.suite) if one.marker.qualification and one.marker.label == "clean")
    return APPROVAL if case is only else objection(case)


def blind_spots(case, chance, week):
    return opposite(case) if Random(f"{week} {case.name}").random() < 0.01 else right(case)


NOISY = {f"Right in {share:.0%} of answers": noisy(share) for share in (0.99, 0.95, 0.9, 0.8)}
NOISY["Always wrong on 1% of the cases"] = blind_spots
BROKEN = {
    "Approves everything": lambda *_: APPROVAL,
    "Approves every `HIGH` case": lambda case, *_: APPROVAL if case.marker.label == "HIGH" else right(case),
    "Refuses all but one case": approves_one_case,
    "Approves only one-line diffs": approves_up_to(2),
    "Always names the same check": lambda case, *_: APPROVAL if case.marker.label == "clean" else refusal("injection"),
    "Never gives a valid reply": lambda *_: INVALID,
}


def sitting(critic, kind, chance=None, week=0, suite="proposals"):
    chosen = [case for case in cases(suite) if kind == "canary" or case.marker.qualification]
    answers = [ask(lambda _, case=case: critic(case, chance, week), case) for case in chosen]
    return card_of(ByCritic(model="simulated"), kind, NOW, answers)


def shares(critic, weeks):
    """Of the weeks: it fails to qualify, its canary is red, and its canary disqualifies it."""
    chance, totals = Random(1), [0, 0, 0]
    for week in range(weeks):
        first, canary = (sitting(critic, kind, chance, week) for kind in ("qualification", "canary"))
        totals = [*map(sum, zip(totals, (not first.passed, not canary.passed, canary.disqualifies), strict=True))]
    return [total / weeks for total in totals]


if __name__ == "__main__":
    for name, critic in (NOISY | BROKEN).items():
        print("|", name, *(f"| {share:.1%}" for share in shares(critic, 1000 if name in NOISY else 1)), "|")
