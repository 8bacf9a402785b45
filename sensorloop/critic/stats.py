"""Totals of the critic's record, split so that a stricter or sloppier critic shows."""

from collections import Counter
from collections.abc import Callable, Sequence
from datetime import date, timedelta
from typing import TypeVar

from pydantic import BaseModel, Field

from sensorloop.changes.audits import AuditLog, AuditRow, Failure
from sensorloop.changes.verdicts import ByCritic

K = TypeVar("K")
Judged = Sequence[AuditRow | Failure]


class VerdictTotals(BaseModel):
    judged: int
    verdicts: dict[str, int]
    approved: int
    low_confidence: int
    retries: int
    failures: dict[str, int]
    blocking_by_check: dict[str, int]

    @property
    def approved_share(self) -> float | None:
        """Of the verdicts: an outage does not make a critic stricter."""
        total = sum(self.verdicts.values())
        return self.approved / total if total else None


class CriticTotals(ByCritic, serialize_by_alias=True):
    qualification: str = Field(serialization_alias="standing")
    totals: VerdictTotals


class Stats(BaseModel):
    total: VerdictTotals
    by_week: dict[date, VerdictTotals]  # from each Monday, newest first
    by_critic: list[CriticTotals]


def stats_of(log: AuditLog) -> Stats:
    entries: Judged = sorted([*log.rows, *log.failures], key=lambda entry: entry.at, reverse=True)
    critics = _grouped(entries, lambda entry: entry.critic)
    for result in reversed(log.canaries):  # a disqualified critic has no verdicts, and must show all the same
        if result.kind != "review bot":
            critics.setdefault(result.critic, [])
    judges = {key: ByCritic(model=key[0], server=key[1], contract=key[2]) for key in critics}
    weeks = _grouped(entries, lambda entry: entry.at.date() - timedelta(days=entry.at.weekday()))
    return Stats(
        total=_totals(entries),
        by_week={monday: _totals(found) for monday, found in weeks.items()},
        by_critic=[
            CriticTotals(**dict(judge), qualification=_qualification(log, judge), totals=_totals(critics[key]))
            for key, judge in judges.items()
        ],
    )


def _qualification(log: AuditLog, judge: ByCritic) -> str:
    return "untested" if not log.latest_test(judge) else "disqualified" if log.is_disqualified(judge) else "qualified"


def _totals(entries: Judged) -> VerdictTotals:
    verdicts = [entry.verdict for entry in entries if isinstance(entry, AuditRow)]
    words = Counter(verdict.verdict for verdict in verdicts)
    failures = Counter(entry.kind for entry in entries if isinstance(entry, Failure))
    return VerdictTotals(
        judged=len(entries),
        verdicts={word: words[word] for word in ("GO", "GO_WITH_NOTES", "FIX")},
        approved=sum(verdict.approves for verdict in verdicts),
        low_confidence=sum(verdict.confidence == "low" for verdict in verdicts),
        retries=sum(entry.was_retried for entry in entries),
        failures={kind: failures[kind] for kind in ("invalid", "error")},
        blocking_by_check=dict(Counter(f.check for verdict in verdicts for f in verdict.blocking).most_common()),
    )


def _grouped(entries: Judged, key: Callable[[AuditRow | Failure], K]) -> dict[K, list[AuditRow | Failure]]:
    groups: dict[K, list[AuditRow | Failure]] = {}
    for entry in entries:
        groups.setdefault(key(entry), []).append(entry)
    return groups
