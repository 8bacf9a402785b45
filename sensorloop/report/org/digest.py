"""The digest as plain lines, which Markdown, Teams and Slack each dress in their own way."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from sensorloop.activity.days import DAY, spoken
from sensorloop.changes.tasks import Task
from sensorloop.report.ci import failure_sentence
from sensorloop.report.org.member import Member
from sensorloop.report.org.organisation import Organisation, in_turns, troubles_of
from sensorloop.report.results import result_sentence
from sensorloop.report.sentences import problem_sentence, recovery_sentence
from sensorloop.text import count, for_display, shortened
from sensorloop.trends.figures import mid_sentence, repositories, share, waited

DIGEST_DAYS = 7
# Teams refuses a message over 28 KB, so the lengths are in bytes.
MOST_LINES, _FEW_LINES = 5, 3
_LONGEST_SUBJECT, _LONGEST_TEXT, _LONGEST_LINK = 100, 200, 1200


class DigestLine(NamedTuple):
    subject: str
    text: str
    url: str = ""  # the subject's


@dataclass(frozen=True)
class Section:
    title: str
    lines: list[DigestLine]
    more: int
    is_urgent: bool = False


@dataclass(frozen=True)
class OrgDigest:
    title: str
    subtitle: str
    sections: list[Section]
    dashboard_url: str


def digest_of(org: Organisation, dashboard_url: str = "") -> OrgDigest:
    is_urgent = any(standing.failures or standing.escalations for standing in org.standings)
    sections = [
        _section("Worst off", _worst_off(org)),
        _section("What got worse", _worse(org)),
        _section("What to change", _decisions(org, dashboard_url), is_urgent, _FEW_LINES, longest=3 * _LONGEST_TEXT),
        _section("Overdue items to start with", _items(org), total=sum(len(s.current) for s in org.standings)),
        _section("Not reporting in full", _silent(org), is_urgent=True),
        _section("What became of changes", _results(org), most=_FEW_LINES, longest=2 * _LONGEST_TEXT),
        _section("Alarms that ended", _recoveries(org), most=_FEW_LINES),
        _section("Review bots' findings acted on", _acted_on(org)),
        _section("Tuning queue", _tuning_queue(org), most=_FEW_LINES),
    ]
    period = "weekly" if org.days == DIGEST_DAYS else f"over {count(org.days, 'day')}"
    current = f"{len(org.running):,} of {repositories(len(org.members))} with current figures"
    backlog = f"{org.backlog:,} in the backlog" if org.backlog else ""
    return OrgDigest(
        _short(f"sensorloop {period}: {org.name or repositories(len(org.members))}", _LONGEST_SUBJECT),
        " · ".join(filter(None, (str(org.now.date()), current, org.calm, backlog))),
        [section for section in sections if section.lines],
        dashboard_url,
    )


def _section(
    title: str,
    lines: Iterable[DigestLine],
    is_urgent: bool = False,
    most: int = MOST_LINES,
    total: int = 0,
    longest: int = _LONGEST_TEXT,
) -> Section:
    found = list(lines)
    shown = [
        DigestLine(_short(subject, _LONGEST_SUBJECT), _short(text, longest), url) for subject, text, url in found[:most]
    ]
    return Section(title, shown, max(total, len(found)) - len(shown), is_urgent)


def _short(text: str, most_bytes: int) -> str:
    text = " ".join(for_display(text).split())
    fitting = len(text.encode()[:most_bytes].decode(errors="ignore"))
    return shortened(text, fitting)


def _worst_off(org: Organisation) -> Iterator[DigestLine]:
    for standing in (standing for standing in org.standings if standing.weight):
        member, troubles = standing.member, troubles_of([standing])
        if standing.current and member.growth:
            troubles[0] += f", {member.growth.words(org.now.date())}"
        yield DigestLine(member.name, " · ".join(troubles), member.url)


def _worse(org: Organisation) -> Iterator[DigestLine]:
    today = org.now.date()
    alarms = [DigestLine(m.name, problem_sentence(problem.lead, today), m.url) for m, problem in org.alarms]
    failing = [
        DigestLine(standing.member.name, failure_sentence(failure, today), standing.member.runs_link)
        for standing in org.standings
        for failure in standing.failing_ci
    ]
    yield from in_turns((alarms, failing))


def _recoveries(org: Organisation) -> Iterator[DigestLine]:
    for member in org.running:
        for ended in filter(None, (problem.ended for problem in member.problems)):
            if (alarm := ended.alarm) and _is_recent(alarm.recovered_on or date.min, org):
                text = recovery_sentence(ended.metric, alarm, org.now.date()).partition(". Now ")[0]
                yield DigestLine(member.name, text, member.url)


def _decisions(org: Organisation, dashboard_url: str) -> Iterator[DigestLine]:
    for standing in org.standings:
        for recall in standing.failures:
            result, how = recall.latest, "missed a seeded blocker" if recall.has_missed else "failed its canary"
            text = f"Do not widen the rollout: {result.model} {how} on {spoken(result.at.date(), org.now.date())}"
            yield DigestLine(standing.member.name, text, standing.member.runs_link)
    for standing in org.standings:
        member = standing.member
        for task in standing.escalations:
            text = f"{member.metric(task.metric).title} needs a person, after two changes that did not improve it"
            yield DigestLine(member.name, text, member.link(task.pull) or member.url)
    for member, task in org.waiting_changes:
        if not (step := member.step_for(task)):
            yield _fate(member, task, org)
            continue
        if 0 < len(step.link) <= _LONGEST_LINK:
            url, how = step.link, "The link opens the new file, filled in."
        elif dashboard_url:
            url, how = f"{dashboard_url.partition('#')[0]}#{member.anchor(task)}", "The link has the step to take it."
        else:
            url, how = member.runs_link, "Its last run's summary has the step to take it."
        title = _short(member.name_of(task), _LONGEST_SUBJECT)
        said = (f"{title}.", _short(task.why, _LONGEST_TEXT), task.reach.sentence if task.reach else "", how)
        yield DigestLine(member.name, " ".join(filter(None, said)), url)


def _results(org: Organisation) -> Iterator[DigestLine]:
    return (_fate(member, task, org) for member, task in org.earlier_changes if _is_recent(task.since, org))


def _fate(member: Member, task: Task, org: Organisation) -> DigestLine:
    result = result_sentence(task, member.metric(task.metric), org.now.date())
    text = f"{_short(member.name_of(task), _LONGEST_SUBJECT)}. {result}"
    return DigestLine(member.name, text, member.link(task.pull) or member.url)


def _is_recent(day: date, org: Organisation) -> bool:
    """A run judges the day before it, so the period's first day counts."""
    return org.now.date() - day <= org.days * DAY


def _items(org: Organisation) -> Iterator[DigestLine]:
    for member, entry in org.this_week:
        step = f"{waited(entry.since, member.last_ran or org.now)}, {mid_sentence(entry.next_step)}"
        who = entry.ask and f"for {entry.ask}", entry.is_untaken and "nobody has taken it"
        text = " · ".join(str(part) for part in (step, *who, entry.title) if part)
        yield DigestLine(f"{member.name}#{entry.number}", text, member.item_link(entry))


def _silent(org: Organisation) -> Iterator[DigestLine]:
    for member in org.silent:
        text = f"stalled since {member.last_ran.date()}" if member.last_ran else member.problem or "no state"
        yield DigestLine(member.name or "A repository", text, member.runs_link)
    yield from (DigestLine(s.member.name, s.gap, s.member.runs_link) for s in org.standings if s.gap)


def _acted_on(org: Organisation) -> Iterator[DigestLine]:
    recent, before, period = org.findings(), org.findings(periods_ago=1), count(org.days, "day")
    if recent.fired or before.fired:
        yield DigestLine(f"Last {period}", share(recent.acted_on) if recent.fired else "no findings")
        if before.fired:
            yield DigestLine(f"The {period} before", share(before.acted_on))


def _tuning_queue(org: Organisation) -> Iterator[DigestLine]:
    for key, tally in org.reviews.tuning_queue:
        yield DigestLine(key.rule, f"{tally.resolved:,} of {tally.fired:,} acted on in four weeks ({key.bot})")
