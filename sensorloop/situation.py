"""All that a run knows once it has collected and measured."""

from dataclasses import dataclass
from datetime import datetime

from sensorloop.activity.acted_on import reviews_of
from sensorloop.activity.history import Activity
from sensorloop.repository import Collected, Repository
from sensorloop.resources import own_instructions
from sensorloop.settings import Settings
from sensorloop.state.state import LastRun, State
from sensorloop.trends.assessment import Assessment
from sensorloop.trends.series import Series


@dataclass(frozen=True)
class Situation:
    settings: Settings
    repository: Repository
    state: State
    collected: Collected
    series: Series  # only the days that can be compared
    assessments: dict[str, Assessment]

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
        self.state.last_run = LastRun(
            ran_at=self.now,
            is_private=self.collected.is_private,
            enable_prs=settings.enable_prs,
            assessments=list(self.assessments.values()),
            waiting=self.collected.waiting,
            reviews=reviews_of(self.activity, settings.exemption_labels),
        )

    def additions(self, name: str) -> str:
        """The repository's own words for a prompt, from the default branch, where the loop cannot write them."""
        return own_instructions(self.repository.files(), name)
