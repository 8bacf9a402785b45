"""Small states for the pages."""

import re
from dataclasses import replace
from datetime import timedelta
from html import unescape

from sensorloop.activity.acted_on import Count, Reviews, Tally, total
from sensorloop.activity.history import Coverage
from sensorloop.activity.queue import QueueEntry, Reason
from sensorloop.changes.audits import CanaryResult, Score
from sensorloop.changes.ready import Reach
from sensorloop.changes.tasks import Status, Task
from sensorloop.problems.ci_failures import CiFailure
from sensorloop.problems.ci_health import CiHealth
from sensorloop.report.org.member import Member
from sensorloop.report.org.organisation import Organisation
from sensorloop.state.state import LastRun, Manifest, State
from sensorloop.trends.alarms import Alarm
from sensorloop.trends.assessment import Assessment, Figures
from sensorloop.trends.flags import assess
from sensorloop.trends.metric import Metric
from sensorloop.trends.reread import Reread
from tests.fakes.world import NOW

DAY = timedelta(days=1)
YESTERDAY = NOW.date() - DAY
MARKUP = "<img/src=x/onerror=alert(1)></table><script>alert(2)</script>**b**_i_(http://x.test)<!here>{{DATE(x)}}|\"'"
NEW_FILE = (
    "diff --git a/.github/triage.yml b/.github/triage.yml\nnew file mode 100644\nindex 0000000..1111111\n"
    "--- /dev/null\n+++ b/.github/triage.yml\n@@ -0,0 +1 @@\n+rules: []\n"
)
EDIT = (
    "diff --git a/a.yml b/a.yml\n--- a/a.yml\n+++ b/a.yml\n@@ -1 +1 @@\n-a: '<b>'\n+a: \"&amp; " + "long " * 40 + '"\n'
)
FAILING = CiHealth(failing=(CiFailure(".github/workflows/ci.yml", ("test",), None, YESTERDAY - 4 * DAY, "push", 6),))


def reviews(*rows, pulls=20, with_findings=10, exempt=0):
    """A row is a rule, and how often it fired, was resolved and was outdated."""
    counts = [Count("linter[bot]", "HIGH" if rule else "", rule, Tally(*numbers)) for rule, *numbers in rows]
    tally = total(count.tally for count in counts)
    return Reviews(counts, pulls, with_findings, exempt, week=tally, days={YESTERDAY: tally})


def pull(number, days, reason=Reason.FIRST_REVIEW, title="A title", **details):
    return QueueEntry(number, title, reason, NOW - days * DAY, **details)


def issue(number, days, **details):
    return pull(number, days, kind="issue", **details)


def overdue(size, days=9):
    return [pull(number, days) for number in range(1, size + 1)]


def counted(*weekly, backlog=0):
    """The count of current items on this weekday in each week, today's last."""
    return {NOW.date() - 7 * back * DAY: (size, backlog) for back, size in enumerate(reversed(weekly))}


def task(number, status, metric="wait", blocker="maintainer", outcome=None, **details):
    at = NOW - (100 - number) * DAY
    is_merged = outcome or status in (Status.WATCHING, Status.REVERTED, Status.NOT_RUNNING)
    details |= {"merged_on": at.date() if is_merged else None, "reread": outcome and Reread(outcome, 20, 10)}
    about = {"metric": metric, "status": status, "blocker": blocker, "pull": number} | details
    return Task(id=str(number), created_at=at, since=at.date(), changed_at=at, **about)


def offer(number=95, patch=NEW_FILE, **details):
    about = {
        "title": "Ask for a second look",
        "finding": "It requests the review again.",
        "why": "Second looks are dropped.",
        "reach": Reach(8, 12, "stalled rounds"),
    }
    return task(number, Status.HANDED_OVER, pull=None, is_suggestion=True, patch=patch, **about | details)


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


def alarmed(name="acme/widget", size=0.5, began=20, ended=None, is_muted=False, metric=None, **details):
    made = state(name, **details)
    alarm = Alarm(YESTERDAY - began * DAY, 40, 10, size, 40, recovered_on=ended and YESTERDAY - ended * DAY)
    (plain,) = made.last_run.assessments
    changes = {"figures": Figures(33, 11, 10), "alarms": (alarm,), "is_muted": is_muted}
    made.last_run.assessments = [replace(plain, metric=metric or plain.metric, **changes)]
    return made


def organisation(*states, **details):
    members = [Member.of(s, s.manifest.repo, f"https://example.com/{s.manifest.repo}", False) for s in states]
    return Organisation(members, NOW, **details)


def troubled(text=MARKUP):
    """Everything that can go wrong, with outside text wherever it can appear."""
    tasks = [
        task(1, Status.IMPROVED, outcome="improved", title=text),
        task(20, Status.NOT_IMPROVED, outcome="not_improved", title="Route reviews to active owners"),
        task(55, Status.ESCALATED, outcome="not_improved", blocker="author"),
        task(60, Status.DECLINED, blocker="system"),
        task(61, Status.STALE),
        task(70, Status.WITHDRAWN, pull=None, title=text, reason=text),
        offer(title=text, finding=text, why=text, facts=text, patch=f"{EDIT}+{text}\n"),
    ]
    waiting = [pull(number, 3 * number, reason, f"{text} {reason}") for number, reason in enumerate(Reason, 1)]
    waiting += [
        issue(20, 9, title=text, ask=text, is_untaken=True),
        pull(21, 5, title="long" * 60, reviewers=(text, "ada"), by_newcomer=True),
    ]
    scores = [canary(recall, 70 - 7 * week, model=text) for week, recall in enumerate((1, 1, None, 1, 0.9, 1, 0.75))]
    scores[-1].by_stack = {"go": Score(blockers=2, blockers_caught=2), text: Score(blockers=2, blockers_caught=1)}
    noisy = reviews((text, 30, 2, 5), ("rare", 6, 1, 0), ("", 9, 8, 0), with_findings=19, exempt=4)
    ci = CiHealth(failing=(replace(FAILING.failing[0], jobs=(text,)),))
    org = organisation(
        state("acme/api", 0, tasks, scores, True, text, waiting=waiting, reviews=noisy, enable_prs=True, ci=ci),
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
