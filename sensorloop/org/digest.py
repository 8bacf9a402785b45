"""The week's digest as plain lines, which Markdown, Teams and Slack each dress in their own way."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from sensorloop.activity.queue import Blocker
from sensorloop.org.organisation import Organisation
from sensorloop.report.sentences import problem_sentence
from sensorloop.text import visible
from sensorloop.trends.figures import percent, repositories, share, waited

# Teams refuses a message over 28 KB.
MOST_LINES = 5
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
class WeeklyDigest:
    title: str
    subtitle: str
    sections: list[Section]
    dashboard_url: str


def digest_of(org: Organisation, dashboard_url: str = "") -> WeeklyDigest:
    worst = org.worst_recall
    sections = [
        _section("Findings acted on", _acted_on(org)),
        _section("Escalations", _escalations(org), is_urgent=True),
        _section("Worst canary score", _canary(org), is_urgent=bool(worst and worst.latest.blocker_recall != 1)),
        _section("Clear flags", _flags(org)),
        _section("Tuning queue", _tuning_queue(org)),
        _section("Waiting longest for a maintainer", _waiting(org)),
        _section("Not reporting", _silent(org), is_urgent=True),
    ]
    return WeeklyDigest(
        _short(f"sensorloop weekly: {org.name or repositories(len(org.members))}", _LONGEST_SUBJECT),
        f"{org.now.date()} · {len(org.running):,} of {repositories(len(org.members))} with current figures",
        [section for section in sections if section.lines],
        dashboard_url,
    )


def _section(title: str, lines: Iterable[DigestLine], is_urgent: bool = False) -> Section:
    found = [
        DigestLine(_short(line.subject, _LONGEST_SUBJECT), _short(line.text, _LONGEST_TEXT), line.url) for line in lines
    ]
    return Section(title, found[:MOST_LINES], len(found[MOST_LINES:]), is_urgent)


def _short(text: str, longest: int) -> str:
    text = " ".join(visible(text).split())
    return text if len(text.encode()) <= longest else text.encode()[: longest - 3].decode(errors="ignore") + "…"


def _acted_on(org: Organisation) -> Iterator[DigestLine]:
    reviews = org.reviews
    if not org.reviewed:
        yield DigestLine("Review bots", "no repository with current figures has any to show")
    else:
        for period, tally in (("Last 7 days", reviews.week), ("Last 28 days", reviews.tally)):
            yield DigestLine(period, share(tally.acted_on) if tally.fired else "no findings")
        if reviews.before.fired:
            yield DigestLine("The 28 days before", share(reviews.before.acted_on))
    if (fates := org.proposals.overall).total:
        text = f"{fates.merged} merged, {fates.declined} declined, {fates.stale} stale, {fates.open} open"
        yield DigestLine("sensorloop's proposals on record", text)


def _escalations(org: Organisation) -> Iterator[DigestLine]:
    for member, task in org.escalations:
        text = f"{member.metric(task.metric).title} needs a person, after two changes that did not clearly help"
        yield DigestLine(member.name, text, member.link(task.pull) or member.url)


def _canary(org: Organisation) -> Iterator[DigestLine]:
    if not (worst := org.worst_recall) or (recall := worst.latest.blocker_recall) is None:
        yield DigestLine("Blocker recall", "not measured")
        return
    result = worst.latest
    warning = ". Do not widen the rollout" if recall < 1 else "" if result.passed else ", but it failed on other cases"
    text = f"{percent(recall)} blocker recall for {result.model} on {result.at.date()}{warning}"
    yield DigestLine(worst.member.name, text, worst.member.url)


def _flags(org: Organisation) -> Iterator[DigestLine]:
    for member, assessment in org.alarms:
        yield DigestLine(member.name, problem_sentence(assessment, org.now.date()).removesuffix("."), member.url)


def _tuning_queue(org: Organisation) -> Iterator[DigestLine]:
    for key, tally in org.reviews.tuning_queue:
        yield DigestLine(key.rule, f"{tally.resolved:,} of {tally.fired:,} acted on ({key.bot})")


def _waiting(org: Organisation) -> Iterator[DigestLine]:
    for member, pull in org.waiting[Blocker.MAINTAINER]:
        text = f"{waited(pull.since, org.now)} ({pull.reason.words}) · {pull.title}"
        yield DigestLine(f"{member.name}#{pull.number}", text, member.link(pull.number))


def _silent(org: Organisation) -> Iterator[DigestLine]:
    for member in org.silent:
        health = member.health(org.now)
        text = f"stalled since {member.last_ran.date()}" if member.last_ran else member.problem or health
        yield DigestLine(member.name or "A repository", text, member.url)
    for member in org.without_pulls:
        yield DigestLine(member.name, "its open pull requests could not be read", member.url)
