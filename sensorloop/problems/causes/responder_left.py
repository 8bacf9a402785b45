"""Someone who gave a good part of the responses has gone quiet."""

from math import sqrt

from sensorloop.activity.days import DAY, spoken
from sensorloop.activity.responders import Responder
from sensorloop.problems.cause import Cause, Weighing
from sensorloop.problems.facts import OF_ITEMS, REVIEWERS, Facts, Weeks
from sensorloop.text import count, listed

REGULAR_RESPONSES = 6
_REGULAR_SHARE = 0.15
_QUIET, _BACK = 1 / 3, 1 / 4  # of their usual rate
_GONE_DAYS, _MISSED_RESPONSES = 21, 5
_RECENT_WEEKS, _CLEAR_FALL = 4, 3
_MATTERS = 0.2  # of all responses


def gone(responders: list[Responder], weeks: Weeks) -> list[Responder]:
    """The regulars who went quiet and are not back, unless everyone else stopped with them."""
    away = [one for one in _quiet_regulars(responders, weeks) if not _is_back(one, weeks)]
    away += [one for one in _behind_the_fall(responders, weeks) if one not in away]
    rest = [one for one in responders if one not in away]
    is_holiday = len(away) > 1 and not any(one.lately(weeks.last) for one in rest)
    return [] if is_holiday else away


def back(responders: list[Responder], weeks: Weeks) -> list[Responder]:
    """The regulars who went quiet and have returned."""
    return [one for one in _quiet_regulars(responders, weeks) if _is_back(one, weeks)]


def _test(facts: Facts) -> Weighing:
    responders, weeks = facts.items.responders, facts.weeks
    thing = "a pull request" if facts.source == "pulls" else "an issue"
    total, quiet = sum(one.items(*weeks.before) for one in responders), _quiet_regulars(responders, weeks)
    if not (regulars := _regulars(responders, weeks)):
        return Weighing("unknown", f"Nobody responded regularly before: {count(total, 'response')} in all.")
    away = gone(responders, weeks)
    share = sum(one.items(*weeks.before) for one in away) / total
    if share >= _MATTERS or (away and _behind_the_fall(responders, weeks)):
        each = (
            f"{one.login} gave {one.items(*weeks.before) / total:.0%} of responses before, and last responded to "
            f"{thing} on {spoken(one.last_seen, weeks.last)} ({rate(one.a_week(*weeks.before))} a week then, "
            f"{rate(one.lately(weeks.last))} in the last two)"
            for one in away
        )
        return Weighing("supported", "; ".join(each) + ".")
    if quiet and not any(one.lately(weeks.last) for one in responders):
        return Weighing("ruled out", "No member at all has responded in the last two weeks.")
    if returned := [one.login for one in back(responders, weeks)]:
        return Weighing("ruled out", f"{listed(returned)} went quiet, but {_is(len(returned))} back.")
    because = (
        f"{sum(one not in away for one in regulars)} of the {count(len(regulars), 'regular responder')} still respond"
    )
    return Weighing("ruled out", because + (f", and the rest gave {share:.0%} of responses." if away else "."))


def _behind_the_fall(responders: list[Responder], weeks: Weeks) -> list[Responder]:
    """Whoever accounts for half of the team's fall, however large the team, and though they still respond a little."""
    usual, found = {one.login: one.a_week(*weeks.before) for one in responders}, list[Responder]()
    # An absence that began lately hardly shows over a long problem's weeks.
    for length in {weeks.length, _RECENT_WEEKS}:
        now = {one.login: one.a_week(weeks.last - (7 * length - 1) * DAY, weeks.last) for one in responders}
        team, team_now = sum(usual.values()), sum(now.values())
        for one in responders:
            was, is_now = usual[one.login], now[one.login]
            others_kept = (team_now - is_now) / (team - was) if team > was else 0
            has_left = max(is_now, one.lately(weeks.last)) <= min(1, others_kept) * was / 2
            # If the others made up for most of it, the team has no fall to explain.
            is_half = (team - team_now) / 2 <= was - is_now <= 2 * (team - team_now)
            if has_left and is_half and (was - is_now) * length > _CLEAR_FALL * sqrt(was * length):
                found += [one] * (one not in found)
    return found


def _quiet_regulars(responders: list[Responder], weeks: Weeks) -> list[Responder]:
    def went_quiet(one: Responder) -> bool:
        usual, silent_days = one.a_week(*weeks.before), (weeks.last - one.last_seen).days
        is_silent = silent_days >= _GONE_DAYS and usual * silent_days / 7 >= _MISSED_RESPONSES
        # Someone who would have responded only once or twice anyway cannot be seen to have stopped.
        is_missed = usual * weeks.length >= _MISSED_RESPONSES
        return is_silent or (is_missed and one.a_week(*weeks.now) <= _QUIET * usual)

    return [one for one in _regulars(responders, weeks) if went_quiet(one)]


def _is_back(one: Responder, weeks: Weeks) -> bool:
    return one.lately(weeks.last) >= _BACK * one.a_week(*weeks.before)


def _is(people: int) -> str:
    return "is" if people == 1 else "are"


def _regulars(responders: list[Responder], weeks: Weeks) -> list[Responder]:
    """In a large team nobody does 15%, and no one person's absence explains a trend."""
    least = max(REGULAR_RESPONSES, _REGULAR_SHARE * sum(one.items(*weeks.before) for one in responders))
    busiest = sorted(responders, key=lambda one: -one.items(*weeks.before))
    return [one for n, one in enumerate(busiest) if one.items(*weeks.before) >= (least if n > 2 else REGULAR_RESPONSES)]


def rate(value: float) -> str:
    return f"{value:.0f}" if value >= 10 else f"{value:.1f}".removesuffix(".0")


CAUSE = Cause("responder-left", "A regular responder left or is away", {(*OF_ITEMS, REVIEWERS): _test}, position=3)
