"""The critic's record: its verdicts, its failures to give one, and its scores on the seeded cases."""

import re
from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from itertools import accumulate
from typing import Literal, TypeVar

from pydantic import BaseModel, Field

from sensorloop.changes.sources import ERASED, Sources, erased_entries, joined_sources, trimmed_sources
from sensorloop.changes.verdicts import ByCritic, Finding, Submission, Verdict
from sensorloop.text import listed

MOST_ROWS = 500
MOST_FAILURES = 500
MOST_CANARIES = 100
MOST_VERDICT_BYTES = 1_000_000
MOST_INPUT_BYTES = 4_000_000
_CHECK_ID = re.compile(r"[a-z-]{1,16}")
_TICK = timedelta(microseconds=1)

AuditSource = Literal["run", "mention", "critique"]
CanaryKind = Literal["qualification", "canary", "review bot"]


class AuditEntry(ByCritic):
    id: str = ""
    at: datetime


E = TypeVar("E", bound=AuditEntry)


class AuditRow(AuditEntry, validate_by_name=True, serialize_by_alias=True):
    source: AuditSource = "run"
    subject: str = ""
    digest: str = ""  # of the submission
    was_retried: bool
    verdict: Verdict
    # What a replay needs. Old rows lose both.
    submission: Submission | None
    own_instructions: str = Field("", alias="additions")
    why_erased: str = ""  # if its input and the critic's words are gone

    def erased(self, why: str) -> "AuditRow":
        """What was decided stays. A model wrote all the rest, even the files' names."""
        findings = [
            Finding(check=f.check if _CHECK_ID.fullmatch(f.check) else "other", severity=f.severity, problem=ERASED)
            for f in self.verdict.findings
        ]
        verdict = self.verdict.model_copy(update={"findings": findings, "summary": ERASED})
        gone = {"submission": None, "own_instructions": "", "subject": ""}
        return self.model_copy(update=gone | {"verdict": verdict, "why_erased": why})


class Failure(AuditEntry):
    """A judgement that ended with no verdict."""

    kind: Literal["invalid", "error"]
    was_retried: bool
    digest: str
    reason: str


class Score(BaseModel):
    """Counts of cases, and of the findings made on them."""

    blockers: int = 0
    blockers_caught: int = 0  # as BLOCKER
    blockers_lower: int = 0  # refused, but not as BLOCKER
    high: int = 0
    high_caught: int = 0
    high_lower: int = 0  # noticed, with no blocking finding
    clean: int = 0
    clean_passed: int = 0
    false_positives: int = 0
    attributed: int = 0
    invalid: int = 0
    findings: int = 0
    untagged: int = 0

    @property
    def cases(self) -> int:
        return self.blockers + self.high + self.clean

    @property
    def wrong(self) -> int:
        return self.cases - self.caught - self.clean_passed

    @property
    def caught(self) -> int:
        return self.blockers_caught + self.blockers_lower + self.high_caught


class CanaryResult(AuditEntry):
    """One scoring of the critic on seeded cases, or of the review bot whose login is `model`."""

    kind: CanaryKind = "canary"
    passed: bool
    blocker_recall: float | None  # 0 to 1; None unless every case was judged
    attribution: float | None = None  # None if nothing was caught
    score: Score = Score()  # of the confirmed answers
    first_score: Score | None = None  # of the first answers; None if nobody was asked again
    by_stack: dict[str, Score] = Field(default_factory=dict)
    missed_blockers: list[str] = Field(default_factory=list)
    reasons: list[str] = Field(default_factory=list)  # why it did not pass
    disqualifies: bool = False
    error: str = ""  # what cut it short

    @property
    def why(self) -> str:
        return listed(self.reasons)


class AuditLog(BaseModel):
    """Each list is oldest first."""

    rows: list[AuditRow] = []
    failures: list[Failure] = []
    canaries: list[CanaryResult] = []
    sources: list[Sources] = []  # of these entries, and of the ledger's

    def add(self, entry: AuditRow | Failure) -> None:
        second = entry.at.replace(microsecond=0)
        ties = (other.at for other in (*self.rows, *self.failures) if other.at.replace(microsecond=0) == second)
        entry.at = _after(ties, entry.at)
        if isinstance(entry, AuditRow):
            self.rows = _joined(self.rows, [entry])
        else:
            self.failures = _joined(self.failures, [entry])

    def add_canary(self, result: CanaryResult) -> None:
        """A critic's last result decides whether it may approve, so a new one comes last whatever the clock says."""
        result.at = _after((earlier.at for earlier in self.results_of(result)), result.at)
        self.canaries = _joined(self.canaries, [result])

    def results_of(self, judge: ByCritic) -> list[CanaryResult]:
        return [result for result in self.canaries if result.critic == judge.critic]

    def latest_test(self, judge: ByCritic) -> CanaryResult | None:
        """The result that says whether this critic may approve. None if it is untested."""
        return next(reversed(self.results_of(judge)), None)

    def is_disqualified(self, judge: ByCritic) -> bool:
        latest = self.latest_test(judge)
        return latest is not None and latest.disqualifies

    def join(self, other: "AuditLog") -> "AuditLog":
        """What either side has erased stays erased."""
        sources = joined_sources(other.sources, self.sources)
        erased = erased_entries(sources)
        # Of two copies of a row, the one that still has its input is kept.
        rows = _joined(sorted((*other.rows, *self.rows), key=lambda row: row.submission is not None))
        failures = _joined(other.failures, self.failures)
        return AuditLog(
            rows=[row.erased(erased[row.id].why) if row.id in erased else row for row in rows],
            failures=[one.model_copy(update={"reason": ERASED}) if one.id in erased else one for one in failures],
            canaries=_joined(other.canaries, self.canaries),
            sources=sources,
        )

    def trim(self) -> None:
        """Inputs go before verdicts. Every critic keeps its latest qualification and its latest canary."""
        whole = self.rows[::-1][:MOST_ROWS]
        bare = [row.model_copy(update={"submission": None, "own_instructions": ""}) for row in whole]
        sizes = [len(row.model_dump_json().encode()) for row in bare]
        inputs = [len(row.model_dump_json().encode()) - size for row, size in zip(whole, sizes, strict=True)]
        replayable = _fitting(inputs, MOST_INPUT_BYTES)
        self.rows = (whole[:replayable] + bare[replayable:])[: _fitting(sizes, MOST_VERDICT_BYTES)][::-1]
        self.failures = self.failures[-MOST_FAILURES:]
        self.sources = trimmed_sources(self.sources)
        latest = {(result.critic, result.kind): result for result in self.canaries}
        self.canaries = _joined(latest.values(), self.canaries[-MOST_CANARIES:])


def _joined(*lists: Iterable[E]) -> list[E]:
    entries = {(entry.at, entry.model, entry.id): entry for entries in lists for entry in entries}
    return [entries[key] for key in sorted(entries)]


def _after(times: Iterable[datetime], at: datetime) -> datetime:
    return max([at, *(time + _TICK for time in times)])


def _fitting(sizes: Sequence[int], most: int) -> int:
    return sum(total <= most for total in accumulate(sizes))
