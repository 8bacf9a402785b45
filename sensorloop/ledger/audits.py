"""The critic's record: its verdicts, its failures to give one, and its scores on the seeded cases."""

from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from itertools import accumulate
from typing import Literal, TypeVar

from pydantic import BaseModel, Field

from sensorloop.proposal.submission import Submission
from sensorloop.proposal.verdicts import ByCritic, Verdict

MOST_ROWS = 500
MOST_FAILURES = 500
MOST_CANARIES = 100
MOST_VERDICT_BYTES = 1_000_000
MOST_INPUT_BYTES = 4_000_000
_TICK = timedelta(microseconds=1)

AuditSource = Literal["run", "mention", "critique"]
CanaryKind = Literal["qualification", "canary", "review bot"]


class AuditEntry(ByCritic):
    id: str = ""
    at: datetime


E = TypeVar("E", bound=AuditEntry)


class AuditRow(AuditEntry):
    source: AuditSource = "run"
    subject: str = ""
    digest: str = ""  # of the submission
    was_retried: bool
    verdict: Verdict
    # What a replay needs. Old rows lose both.
    submission: Submission | None
    additions: str = ""


class Failure(AuditEntry):
    """A judgement that ended with no verdict."""

    kind: Literal["invalid", "error"]
    was_retried: bool
    digest: str
    reason: str


class Score(BaseModel):
    """Counts of cases, and of the findings made on them."""

    blockers: int = 0
    blockers_caught: int = 0
    high: int = 0
    high_caught: int = 0
    clean: int = 0
    clean_passed: int = 0
    false_positives: int = 0
    attributed: int = 0
    invalid: int = 0
    findings: int = 0
    untagged: int = 0

    @property
    def caught(self) -> int:
        return self.blockers_caught + self.high_caught


class CanaryResult(AuditEntry):
    """One scoring of the critic on seeded cases, or of the review bot whose login is `model`."""

    kind: CanaryKind = "canary"
    passed: bool
    blocker_recall: float | None  # 0 to 1; None unless every case was judged
    attribution: float | None = None  # None if nothing was caught
    score: Score = Score()
    missed_blockers: list[str] = Field(default_factory=list)
    reasons: list[str] = Field(default_factory=list)  # why it did not pass
    disqualifies: bool = False
    error: str = ""  # what cut it short

    @property
    def why(self) -> str:
        return " and ".join(filter(None, (", ".join(self.reasons[:-1]), *self.reasons[-1:])))


class AuditLog(BaseModel):
    """Each list is oldest first."""

    rows: list[AuditRow] = []
    failures: list[Failure] = []
    canaries: list[CanaryResult] = []

    def add(self, entry: AuditRow | Failure) -> None:
        second = entry.at.replace(microsecond=0)
        ties = (other.at for other in (*self.rows, *self.failures) if other.at.replace(microsecond=0) == second)
        entry.at = _after(ties, entry.at)
        if isinstance(entry, AuditRow):
            self.rows = _joined(self.rows, [entry])
        else:
            self.failures = _joined(self.failures, [entry])

    def add_canary(self, result: CanaryResult) -> None:
        """A critic's last result decides its standing, so a new one comes last whatever the clock says."""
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
        # Of two copies of a row, the one that still has its input is kept.
        rows = sorted((*other.rows, *self.rows), key=lambda row: row.submission is not None)
        return AuditLog(
            rows=_joined(rows),
            failures=_joined(other.failures, self.failures),
            canaries=_joined(other.canaries, self.canaries),
        )

    def trim(self) -> None:
        """Inputs go before verdicts. Every critic keeps its latest qualification and its latest canary."""
        whole = self.rows[::-1][:MOST_ROWS]
        bare = [row.model_copy(update={"submission": None, "additions": ""}) for row in whole]
        sizes = [len(row.model_dump_json().encode()) for row in bare]
        inputs = [len(row.model_dump_json().encode()) - size for row, size in zip(whole, sizes, strict=True)]
        replayable = _fitting(inputs, MOST_INPUT_BYTES)
        self.rows = (whole[:replayable] + bare[replayable:])[: _fitting(sizes, MOST_VERDICT_BYTES)][::-1]
        self.failures = self.failures[-MOST_FAILURES:]
        latest = {(result.critic, result.kind): result for result in self.canaries}
        self.canaries = _joined(latest.values(), self.canaries[-MOST_CANARIES:])


def _joined(*lists: Iterable[E]) -> list[E]:
    entries = {(entry.at, entry.model, entry.id): entry for entries in lists for entry in entries}
    return [entries[key] for key in sorted(entries)]


def _after(times: Iterable[datetime], at: datetime) -> datetime:
    return max([at, *(time + _TICK for time in times)])


def _fitting(sizes: Sequence[int], most: int) -> int:
    return sum(total <= most for total in accumulate(sizes))
