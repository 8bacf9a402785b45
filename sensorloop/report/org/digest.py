"""The digest as plain lines, which Markdown, Teams and Slack each dress in their own way."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from sensorloop.report.org.organisation import Organisation
from sensorloop.report.sentences import problem_sentence, recovery_sentence
from sensorloop.text import count, for_display, shortened
from sensorloop.trends.figures import mid_sentence, percent, repositories, share, waited

DIGEST_DAYS = 7
# Teams refuses a message over 28 KB, so the lengths are in bytes.
MOST_LINES, _FEW_LINES = 5, 3
_LONGEST_SUBJECT, _LONGEST_TEXT = 100, 200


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
    overdue = sum(len(standing.overdue) for standing in org.standings)
    sections = [
        _section("Worst off", _worst_off(org)),
        _section("Alarms", _alarms(org)),
        _section(
            "Needs a decision", _decisions(org), is_urgent=any(s.failures or s.escalations for s in org.standings)
        ),
        _section("Overdue items to start with", _items(org), total=overdue),
        _section("Not reporting", _silent(org), is_urgent=True),
        _section("Alarms that ended", _recoveries(org), most=_FEW_LINES),
        _section("Review bots' findings acted on", _acted_on(org)),
        _section("Tuning queue", _tuning_queue(org), most=_FEW_LINES),
        _section("sensorloop's own record", _record(org)),
    ]
    period = "weekly" if org.days == DIGEST_DAYS else f"over {count(org.days, 'day')}"
    current = f"{len(org.running):,} of {repositories(len(org.members))} with current figures"
    is_calm = org.running and not any(s.weight or s.is_silent or s.is_incomplete or s.proposals for s in org.standings)
    return OrgDigest(
        _short(f"sensorloop {period}: {org.name or repositories(len(org.members))}", _LONGEST_SUBJECT),
        f"{org.now.date()} · {current}{' · Nothing needs a person' if is_calm else ''}",
        [section for section in sections if section.lines],
        dashboard_url,
    )


def _section(
    title: str, lines: Iterable[DigestLine], is_urgent: bool = False, most: int = MOST_LINES, total: int = 0
) -> Section:
    found = list(lines)
    shown = [
        DigestLine(_short(subject, _LONGEST_SUBJECT), _short(text, _LONGEST_TEXT), url)
        for subject, text, url in found[:most]
    ]
    return Section(title, shown, max(total, len(found)) - len(shown), is_urgent)


def _short(text: str, most_bytes: int) -> str:
    text = " ".join(for_display(text).split())
    fitting = len(text.encode()[:most_bytes].decode(errors="ignore"))
    return shortened(text, fitting)


def _worst_off(org: Organisation) -> Iterator[DigestLine]:
    for standing in org.standings:
        new = f" ({standing.newly_overdue:,} new in {count(org.days, 'day')})" if standing.newly_overdue else ""
        troubles = (
            (len(standing.overdue), "overdue item", new),
            (len(standing.alarms), "alarm", ""),
            (len(standing.escalations), "escalation", ""),
            (len(standing.failures), "failed canary run", ""),
        )
        if text := ", ".join(count(amount, noun) + rest for amount, noun, rest in troubles if amount):
            yield DigestLine(standing.member.name, text, standing.member.url)


def _alarms(org: Organisation) -> Iterator[DigestLine]:
    for member, assessment in org.alarms:
        yield DigestLine(member.name, problem_sentence(assessment, org.now.date()).removesuffix("."), member.url)


def _recoveries(org: Organisation) -> Iterator[DigestLine]:
    for standing in org.standings:
        for ended in standing.recoveries:
            assert ended.alarm is not None
            text = recovery_sentence(ended.metric, ended.alarm, org.now.date()).partition(". Now ")[0]
            yield DigestLine(standing.member.name, text, standing.member.url)


def _decisions(org: Organisation) -> Iterator[DigestLine]:
    for standing in org.standings:
        for recall in standing.failures:
            result, how = recall.latest, "missed a seeded blocker" if recall.has_missed else "failed its canary"
            text = f"Do not widen the rollout: {result.model} {how} on {result.at.date()}"
            yield DigestLine(standing.member.name, text, standing.member.runs_link)
    for standing in org.standings:
        member = standing.member
        for task in standing.escalations:
            text = f"{member.metric(task.metric).title} needs a person, after two changes that did not clearly help"
            yield DigestLine(member.name, text, member.link(task.pull) or member.url)
    for standing in org.standings:
        member = standing.member
        for task in standing.proposals:
            text = f"a change waits {'for a review' if task.pull else 'in the job summary'} · {task.title}"
            yield DigestLine(member.name, text, member.link(task.pull) or member.runs_link)


def _items(org: Organisation) -> Iterator[DigestLine]:
    for member, entry in org.shortlist:
        wait = waited(entry.since, member.last_ran or org.now)
        text = f"{wait}, {mid_sentence(entry.next_step)} · {entry.title}"
        yield DigestLine(f"{member.name}#{entry.number}", text, member.item_link(entry))


def _silent(org: Organisation) -> Iterator[DigestLine]:
    for member in org.silent:
        text = f"stalled since {member.last_ran.date()}" if member.last_ran else member.problem or "no state"
        yield DigestLine(member.name or "A repository", text, member.runs_link)
    for member in org.running:
        if member.queue_gap and (member.overdue is None or not member.is_from_older_release):
            yield DigestLine(member.name, member.queue_gap, member.runs_link)


def _acted_on(org: Organisation) -> Iterator[DigestLine]:
    if org.reviewed:
        recent, before, period = org.findings(), org.findings(periods_ago=1), count(org.days, "day")
        yield DigestLine(f"Last {period}", share(recent.acted_on) if recent.fired else "no findings")
        if before.fired:
            yield DigestLine(f"The {period} before", share(before.acted_on))


def _tuning_queue(org: Organisation) -> Iterator[DigestLine]:
    for key, tally in org.reviews.tuning_queue:
        yield DigestLine(key.rule, f"{tally.resolved:,} of {tally.fired:,} acted on in four weeks ({key.bot})")


def _record(org: Organisation) -> Iterator[DigestLine]:
    if (fates := org.proposals.overall).total > fates.open:
        text = f"{fates.merged} merged, {fates.declined} declined, {fates.stale} stale, {fates.open} open"
        yield DigestLine("Proposals", text)
    if (worst := org.worst_recall) and (recall := worst.latest.blocker_recall) is not None:
        result = worst.latest
        text = f"{percent(recall)} for {result.model} in {worst.member.name} on {result.at.date()}"
        yield DigestLine("Worst blocker recall", text)
