"""Small states for the pages."""

import re
from dataclasses import replace
from datetime import timedelta
from html import unescape

from sensorloop.activity.acted_on import Count, Reviews, Tally, total
from sensorloop.activity.history import Coverage
from sensorloop.activity.queue import QueueEntry, Reason
from sensorloop.changes.audits import CanaryResult, Score
from sensorloop.changes.tasks import Status, Task
from sensorloop.report.org.member import Member
from sensorloop.report.org.organisation import Organisation
from sensorloop.state.state import LastRun, Manifest, State
from sensorloop.trends.assessment import Assessment
from sensorloop.trends.flags import assess
from sensorloop.trends.metric import Metric
from sensorloop.trends.reread import Reread
from tests.fakes.world import NOW

DAY = timedelta(days=1)
YESTERDAY = NOW.date() - DAY
MARKUP = "<img/src=x/onerror=alert(1)></table><script>alert(2)</script>**b**_i_(http://x.test)<!here>{{DATE(x)}}|\"'"


def reviews(*rows, pulls=20, with_findings=10, exempt=0):
    """A row is a rule, and how often it fired, was resolved and was outdated."""
    counts = [Count("linter[bot]", "HIGH" if rule else "", rule, Tally(*numbers)) for rule, *numbers in rows]
    tally = total(count.tally for count in counts)
    return Reviews(counts, pulls, with_findings, exempt, week=tally, days={YESTERDAY: tally})


def pull(number, days, reason=Reason.FIRST_REVIEW, title="A title", **details):
    return QueueEntry(number, title, reason, NOW - days * DAY, **details)


def issue(number, days, **details):
    return pull(number, days, kind="issue", **details)


def backlog(size, days=9):
    return [pull(number, days) for number in range(1, size + 1)]


def task(number, status, metric="wait", blocker="maintainer", outcome=None, **details):
    at = NOW - (100 - number) * DAY
    is_merged = outcome or status in (Status.WATCHING, Status.REVERTED)
    details |= {"merged_on": at.date() if is_merged else None, "reread": outcome and Reread(outcome, 20, 10)}
    about = {"metric": metric, "status": status, "blocker": blocker, "pull": number} | details
    return Task(id=str(number), created_at=at, since=at.date(), changed_at=at, **about)


def canary(recall, days_ago=1, **details):
    about = {"model": "a-model", "passed": recall == 1, "missed_blockers": ["a-case"] * ((recall or 1) < 1)} | details
    return CanaryResult(at=NOW - days_ago * DAY, blocker_recall=recall, **about)


def state(name="acme/widget", days_ago=0, tasks=(), canaries=(), is_flagged=False, title="Wait", **last_run):
    ran, metric = NOW - days_ago * DAY, Metric("wait", title, "hours", shape="daily")
    values = {ran.date() - back * DAY: back % 3 + (40 if is_flagged and back <= 28 else 10) for back in range(1, 200)}
    assessments = [Assessment(metric, assess(metric, values, ran.date() - DAY), "pulls")]
    last_run = {"coverage": {"issues": Coverage(YESTERDAY)}} | last_run
    last_run = {"is_private": False, "enable_prs": False, "waiting": [], "readings": assessments} | last_run
    made = State(Manifest(repo=name, collected_at=ran), {"wait": values}, last_run=LastRun(ran_at=ran, **last_run))
    made.ledger.tasks, made.audits.canaries = list(tasks), list(canaries)
    return made


def organisation(*states, **details):
    members = [Member.of(s, s.manifest.repo, f"https://example.com/{s.manifest.repo}", False) for s in states]
    return Organisation(members, NOW, **details)


def troubled(text=MARKUP):
    """Everything that can go wrong, with outside text wherever it can appear."""
    tasks = [
        task(1, Status.IMPROVED, outcome="improved", title=text),
        task(20, Status.NOT_IMPROVED, outcome="not_improved", title="Route reviews to active owners"),
        task(55, Status.ESCALATED, outcome="inconclusive", blocker="author"),
        task(60, Status.DECLINED, blocker="system"),
        task(61, Status.STALE),
    ]
    waiting = [pull(number, 3 * number, reason, f"{text} {reason}") for number, reason in enumerate(Reason, 1)]
    waiting += [issue(20, 9, title=text), pull(21, 5, title="long" * 60, reviewers=(text, "ada"), by_newcomer=True)]
    scores = [canary(recall, 70 - 7 * week, model=text) for week, recall in enumerate((1, 1, None, 1, 0.9, 1, 0.75))]
    scores[-1].by_stack = {"go": Score(blockers=2, blockers_caught=2), text: Score(blockers=2, blockers_caught=1)}
    noisy = reviews((text, 30, 2, 5), ("rare", 6, 1, 0), ("", 9, 8, 0), with_findings=19, exempt=4)
    org = organisation(
        state("acme/api", 0, tasks, scores, True, text, waiting=waiting, reviews=noisy, enable_prs=True),
        state("acme/" + "long-name" * 10, canaries=[canary(1, kind="review bot", model="linter[bot]")], waiting=None),
        state("acme/stopped", days_ago=9, is_flagged=True),
    )
    api = org.members[0].last_run
    api.assessments.append(replace(api.assessments[0], metric=Metric("other", "Another")))
    org.members[0].series["other"] = org.members[0].series["wait"]
    silent = [Member("acme/broken", problem=f"It is damaged ({text})."), Member("acme/new")]
    return Organisation([*org.members, *silent], NOW)


def words_of(html):
    return " ".join(unescape(re.sub(r"<[^>]*>", " ", html)).split())


def text_of(page, name):
    """Of the section or tile with that id."""
    return words_of(re.search(rf'<(\w+)[^<>]* id="{name}".*?>(.*?)</\1>', page, re.DOTALL)[2])
