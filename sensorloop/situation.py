"""All that a run knows once it has collected and measured."""

from dataclasses import dataclass
from datetime import datetime

from sensorloop.activity.acted_on import reviews_of
from sensorloop.activity.history import Activity
from sensorloop.additions import additions_in
from sensorloop.ledger.state import Standing, State
from sensorloop.repository import Collected, Repository
from sensorloop.settings import Settings
from sensorloop.trends.reading import Reading
from sensorloop.trends.series import Series


@dataclass(frozen=True)
class Situation:
    settings: Settings
    repository: Repository
    state: State
    collected: Collected
    series: Series  # only the days that can be compared
    readings: dict[str, Reading]

    @property
    def activity(self) -> Activity:
        return self.collected.activity

    @property
    def now(self) -> datetime:
        return self.activity.now

    def stamp(self) -> None:
        """Mark the state as this run's."""
        settings, manifest = self.settings, self.state.manifest
        manifest.repo, manifest.collected_at = settings.repo, max(self.now, manifest.collected_at)
        self.state.standing = Standing(
            ran_at=self.now,
            is_private=self.collected.is_private,
            enable_prs=settings.enable_prs,
            readings=list(self.readings.values()),
            waiting=self.collected.waiting,
            reviews=reviews_of(self.activity, settings.exemption_labels),
        )

    def additions(self, name: str) -> str:
        """The repository's own words for a prompt, from the default branch, where the loop cannot write them."""
        return additions_in(self.repository.files(), name)
