"""Everything that one run hands to the next."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import UTC, date, datetime, timedelta

from pydantic import BaseModel, Field

from sensorloop.activity.acted_on import Reviews
from sensorloop.activity.cache import Cache
from sensorloop.activity.history import Activity, Coverage, Source
from sensorloop.activity.labels import Labels
from sensorloop.activity.people import People
from sensorloop.activity.queue import QueueEntry
from sensorloop.changes.audits import AuditLog
from sensorloop.changes.ledger import Ledger
from sensorloop.changes.sources import without_erased
from sensorloop.problems.backlog import Batch
from sensorloop.problems.ci_health import CiHealth
from sensorloop.repository import Collected
from sensorloop.settings import Settings
from sensorloop.trends.assessment import Assessment
from sensorloop.trends.metric import Metric
from sensorloop.trends.series import Series

FORMAT = 3
MOST_ROWS = 5000
# Drift, the usual level and a re-read look back this far at most.
_COMPARED = timedelta(days=400)
_NEVER = datetime.min.replace(tzinfo=UTC)


class Definition(BaseModel):
    """What a metric's values were computed by, and from which day."""

    digest: str
    since: date
    is_break: bool = False  # earlier values follow another definition, so they are kept but not compared


class OwnMetric(Definition):
    metric: Metric
    script: str
    is_break: bool = True


class Manifest(BaseModel):
    format: int = FORMAT
    repo: str = ""
    collected_at: datetime = _NEVER
    includes: list[int] = []  # the artifacts whose state has been joined into this one
    includes_until: datetime = _NEVER  # so has that of every trusted artifact from before this
    built_in: dict[str, Definition] = {}
    own: dict[str, OwnMetric] = {}

    def migrated(self) -> "Manifest":
        """Each format only adds to the last. It has a number so that an older reader refuses it, and strips nothing."""
        if self.format > 1:
            return self.model_copy(update={"format": FORMAT})
        # Format 1's runs looked at every artifact, a moment before they collected.
        until = max(self.collected_at, _NEVER + timedelta(days=1)) - timedelta(days=1)
        return self.model_copy(update={"format": FORMAT, "includes_until": until if self.includes else _NEVER})


class LastRun(BaseModel, validate_by_name=True, serialize_by_alias=True):
    """The repository as the last run saw it, for readers of many repositories' state."""

    ran_at: datetime
    is_private: bool
    enable_prs: bool
    assessments: list[Assessment] = Field(alias="readings")
    queue: list[QueueEntry] | None = Field(alias="waiting")
    target_days: int = Field(3, ge=1, le=365)
    working_days: bool = False
    default_branch: str = ""
    reviews: Reviews | None = None
    ci: CiHealth = CiHealth()
    batch: Batch = Batch()  # of the backlog
    overdue_counts: dict[date, tuple[int, int]] = {}  # current items and backlog, on each day of the last 13 weeks
    # What it takes to read the cache as that run did.
    coverage: dict[Source, Coverage] = {}
    people: People = People()
    labels: Labels = Labels()

    @classmethod
    def of(
        cls,
        collected: Collected,
        assessments: Iterable[Assessment],
        reviews: Reviews | None,
        ci: CiHealth,
        settings: Settings,
    ) -> "LastRun":
        return cls(
            ran_at=collected.activity.now,
            is_private=collected.activity.is_private,
            enable_prs=settings.enable_prs,
            assessments=list(assessments),
            queue=collected.queue,
            target_days=settings.target_days,
            working_days=collected.activity.working_days,
            default_branch=collected.activity.default_branch,
            reviews=reviews,
            ci=ci,
            coverage=dict(collected.activity.coverage),
            people=collected.activity.people,
            labels=collected.activity.labels,
        )


@dataclass(frozen=True)
class State:
    manifest: Manifest = field(default_factory=Manifest)
    series: Series = field(default_factory=dict)
    ledger: Ledger = field(default_factory=Ledger)
    audits: AuditLog = field(default_factory=AuditLog)
    cache: Cache = field(default_factory=Cache)
    last_run: LastRun | None = None

    @property
    def activity(self) -> Activity | None:
        """The issues and pull requests as the last run saw them, if the cache still holds them."""
        run, cache = self.last_run, self.cache
        if run is None or not run.coverage or cache.pulls.newest is None:
            return None
        items, coverage = cache.issues.items | cache.pulls.items, dict(run.coverage)
        if cache.lacks_only_rounds and "pulls" in coverage:
            coverage["pulls"] = replace(coverage["pulls"], gap="Their pushes and replies were not collected.")
        return Activity(run.ran_at, items, (), run.people, coverage, labels=run.labels, is_private=run.is_private)

    @property
    def comparable(self) -> Series:
        """The series without the days from before a metric's definition changed."""
        definitions = self.manifest.built_in | self.manifest.own
        return self.series | {
            name: {day: value for day, value in self.series.get(name, {}).items() if day >= known.since}
            for name, known in definitions.items()
            if known.is_break
        }

    def join(self, other: "State") -> "State":
        """Both runs' work. What can be collected again comes whole from the run that collected last."""
        older, newer = sorted((other, self), key=lambda state: state.manifest.collected_at)
        own = older.manifest.own | newer.manifest.own
        series = newer.series | {name: older.series.get(name, {}) | newer.series.get(name, {}) for name in own}
        includes = sorted({*older.manifest.includes, *newer.manifest.includes})
        until = max(older.manifest.includes_until, newer.manifest.includes_until)
        audits = newer.audits.join(older.audits)
        return State(
            newer.manifest.model_copy(update={"own": own, "includes": includes, "includes_until": until}),
            series,
            without_erased(newer.ledger.join(older.ledger), audits.sources),
            audits,
            newer.cache,
            newer.last_run,
        )

    def trimmed(self) -> "State":
        today, audits = self.manifest.collected_at.date(), self.audits.model_copy()
        ledger = without_erased(self.ledger, audits.sources)
        ledger.trim(today)
        audits.trim()
        rows = sorted((day, name) for name, values in self.series.items() for day in values)
        cut = {(day, name) for day, name in rows[:-MOST_ROWS] if today - day > _COMPARED}
        series = {
            name: {d: v for d, v in values.items() if (d, name) not in cut} for name, values in self.series.items()
        }
        return replace(self, series=series, ledger=ledger, audits=audits)
