"""Generates a year of activity in which two of five maintainers go quiet four weeks before the end."""

import random
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from typing import NamedTuple

from sensorloop.activity.days import DAY
from sensorloop.activity.findings import BotFinding
from sensorloop.activity.items import Event, EventKind, Item
from sensorloop.activity.runs import Job, Run

DAYS, CI_DAYS, QUIET_DAYS = 420, 89, 30
MAINTAINERS = tuple(f"maintainer-{n}" for n in range(1, 6))
CI_WORKFLOW = ".github/workflows/ci.yml"
_QUIET = MAINTAINERS[:2]
_SHARES = (4, 3, 1, 1, 1)
_HOUR = timedelta(hours=1)
_VERBS = ("Fix", "Document", "Speed up", "Test", "Simplify", "Validate")
_PARTS = ("the parser", "config loading", "the cache", "error messages", "the exporter", "date handling", "the CLI")


@dataclass(frozen=True)
class History:
    now: datetime
    items: list[Item]
    runs: list[Run]
    findings: dict[int, tuple[BotFinding, ...]] = field(default_factory=dict)


def title_of(number: int) -> str:
    return f"{_VERBS[number % len(_VERBS)]} {_PARTS[number % len(_PARTS)]}"


def generate(
    now: datetime,
    seed: int = 1,
    pulls_a_day: float = 3,
    runs_a_day: float = 6,
    quiet: range = range(QUIET_DAYS),
    quick_fixes: float = 0,
    ci_days: int = CI_DAYS,
) -> History:
    """`quiet` holds the days, counted back from now, on which the two maintainers are away.

    `quick_fixes` is the share of CI runs that another push supersedes.
    """
    rng = random.Random(seed)
    openings = sorted(now - DAY * rng.uniform(0, DAYS) for _ in range(round(DAYS * pulls_a_day * 1.5)))
    items = [_item(rng, number, at.replace(microsecond=0), now, quiet) for number, at in enumerate(openings, 1)]
    starts = sorted(now - DAY * rng.uniform(0.1, ci_days) for _ in range(round(ci_days * runs_a_day)))
    runs = [_run(rng, number, at.replace(microsecond=0)) for number, at in enumerate(starts, 1)]
    return History(now, items, _with_quick_fixes(rng, runs, quick_fixes))


def _item(rng: random.Random, number: int, opened: datetime, now: datetime, quiet: range) -> Item:
    is_pr, is_draft = rng.random() < 2 / 3, rng.random() < 0.08
    author = rng.choice(MAINTAINERS[2:]) if rng.random() < 0.2 else f"contributor-{rng.randrange(1, 80)}"
    reviewer = rng.choices(MAINTAINERS, _SHARES)[0]
    events, at = list[Event](), opened

    def then(hours: float, kind: EventKind, actor: str, state: str = "") -> None:
        nonlocal at
        at = (at + _HOUR * rng.lognormvariate(0, 0.9) * hours).replace(microsecond=0)
        events.append(Event(kind, at, actor, state, can_push=kind in ("review", "merged")))

    away = _QUIET if (now - opened).days in quiet else ()
    is_orphan = is_pr and reviewer in away
    while reviewer == author or reviewer in away:
        reviewer = rng.choice(MAINTAINERS[2:])
    if not is_pr:
        then(10, "comment", reviewer)
        if rng.random() < 0.96:
            then(150, "closed", reviewer)
        else:
            events.append(Event("closed", at + 45 * DAY, reviewer))
    else:
        if is_draft:
            then(40, "ready", author)
        wait = 90 if is_orphan else 7
        if rng.random() < 0.35:
            then(wait, "review", reviewer, "CHANGES_REQUESTED")
            then(30, "comment", author)
            wait = 12
        then(wait, "review", reviewer, "APPROVED")
        then(10, "merged" if rng.random() < 0.93 else "closed", reviewer)
    past = tuple(event for event in events if event.at < now)
    item = Item(number, is_pr, author, opened, past[-1].at if past else opened, past, title=title_of(number))
    item = replace(item, association="member" if author in MAINTAINERS else "contributor")
    return replace(item, is_draft=is_pr and is_draft and not past, lines_changed=is_pr * int(rng.expovariate(1 / 120)))


def _run(rng: random.Random, number: int, at: datetime) -> Run:
    conclusion = "success" if rng.random() < 0.88 else "failure"
    lengths = {"lint": 1.5, "test (linux)": 7, "test (windows)": 12}
    ends = {
        name: at + timedelta(seconds=round(60 * length * rng.uniform(0.8, 1.2))) for name, length in lengths.items()
    }
    jobs = tuple(Job(name, "success" if name == "lint" else conclusion, at, end) for name, end in ends.items())
    run = Run(number, f"suite-{number}", "CI", "pull_request", conclusion, 1, at, max(ends.values()), jobs)
    return replace(run, path=CI_WORKFLOW, commit=f"{number:040x}", branch=f"topic-{number}")


def _with_quick_fixes(rng: random.Random, runs: list[Run], share: float) -> list[Run]:
    """Some pushes are followed at once by another to the same branch, and CI runs on for both."""
    fixes = [
        replace(_run(rng, len(runs) + run.id, run.created_at + timedelta(minutes=rng.randint(1, 3))), branch=run.branch)
        for run in runs
        if rng.random() < share
    ]
    return sorted(runs + fixes, key=lambda run: run.created_at)


_LINTER, _SCANNER = "sample-linter[bot]", "sample-scanner[bot]"
_EXEMPT, _OUTDATED = 0.04, 0.3


class _Rule(NamedTuple):
    bot: str
    severity: str
    name: str
    fires: float  # on this share of pull requests
    resolved: float


_RULES = (
    _Rule(_SCANNER, "BLOCKER", "hardcoded-secret", 0.04, 0.98),
    _Rule(_SCANNER, "HIGH", "sql-injection", 0.08, 0.95),
    _Rule(_SCANNER, "MEDIUM", "weak-random", 0.06, 0.2),
    _Rule(_LINTER, "HIGH", "unclosed-resource", 0.16, 0.9),
    _Rule(_LINTER, "MEDIUM", "missing-test", 0.24, 0.8),
    _Rule(_LINTER, "MEDIUM", "broad-except", 0.14, 0.85),
    _Rule(_LINTER, "NIT", "prefer-f-string", 0.08, 0.25),
    _Rule(_LINTER, "", "", 0.08, 0.7),
)
_NOISIEST = _Rule(_LINTER, "LOW", "missing-docstring", 0.16, 0.15)


def with_review_bots(history: History, seed: int = 1, narrowed_days_ago: int | None = None) -> History:
    """With `narrowed_days_ago`, the noisiest rule fired far more often until then."""
    rng, items, findings = random.Random(seed), [], {}
    for item in history.items:
        is_exempt = item.is_pr and rng.random() < _EXEMPT
        items.append(replace(item, labels=(*item.labels, "review-exempt")) if is_exempt else item)
        if item.is_pr and not is_exempt:
            was_broad = narrowed_days_ago is not None and (history.now - item.created_at).days >= narrowed_days_ago
            fired = (rule for rule in (*_RULES, *[_NOISIEST] * (9 if was_broad else 1)) if rng.random() < rule.fires)
            findings[item.number] = tuple(
                BotFinding(f"{item.number}.{n}", *rule[:3], rng.random() < rule.resolved, rng.random() < _OUTDATED)
                for n, rule in enumerate(fired)
            )
    return replace(history, items=items, findings=findings)
