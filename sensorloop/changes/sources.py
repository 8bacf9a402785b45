"""Which outside texts a model had read when it wrote something that is stored, and what erasing that leaves."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime

from pydantic import BaseModel

from sensorloop.changes.ledger import Ledger, entry_id
from sensorloop.changes.tasks import Status, Task

ERASED = "[erased]"
_MOST_WITHOUT_TEXTS = 2000


class Sources(BaseModel, frozen=True):
    at: datetime
    entries: list[str]  # ids of audit rows, failures, tasks and decisions, or a task's `change_of`
    texts: dict[str, str] = {}  # a short hash of each, by GitHub's id
    quoted: list[str] | None = None  # hashes of the phrases that the entries share with them; None if not yet known
    erased_at: datetime | None = None
    why: str = ""

    def erased(self, now: datetime, why: str) -> "Sources":
        return Sources(at=self.at, entries=self.entries, erased_at=now, why=why)


def hashes(texts: Mapping[str, str]) -> dict[str, str]:
    return {name: entry_id(text) for name, text in texts.items()}


def change_of(task: Task) -> str:
    """A change is followed for weeks, so it outlives the words around it unless it quotes the lost text itself."""
    return f"{task.id} change"


def erased_entries(sources: Iterable[Sources]) -> dict[str, Sources]:
    return {entry: found for found in sources if found.erased_at for entry in found.entries}


def joined_sources(*lists: Iterable[Sources]) -> list[Sources]:
    ranked = sorted(
        (found for sources in lists for found in sources),
        key=lambda found: (
            found.erased_at is not None,
            found.erased_at or found.at,
            len(found.texts),
            found.quoted is not None,
            found.why,
        ),
    )
    last = {(found.at, *found.entries): found for found in ranked}
    return [last[key] for key in sorted(last)]


def trimmed_sources(sources: Sequence[Sources]) -> list[Sources]:
    idle = [found for found in sources if not found.texts]
    return joined_sources(idle[-_MOST_WITHOUT_TEXTS:], (found for found in sources if found.texts))


def without_erased(ledger: Ledger, sources: Iterable[Sources]) -> Ledger:
    erased = erased_entries(sources)
    decisions = [
        decision.model_copy(update={"text": ERASED, "other_findings": []}) if decision.id in erased else decision
        for decision in ledger.decisions
    ]
    tasks = [_erased(task, erased.get(task.id), erased.get(change_of(task))) for task in ledger.tasks]
    return ledger.model_copy(update={"tasks": tasks, "decisions": decisions})


def _erased(task: Task, words: Sources | None, change: Sources | None) -> Task:
    if not (cause := change or words):
        return task
    task = task.model_copy()
    task.finding = ""
    # What a workflow gains comes from the patch, and a person must see it before applying that.
    task.facts = "\n".join(line for line in task.facts.splitlines() if line.startswith("Adds to ") and not change)
    if task.status is Status.REJECTED:
        task.reason = ERASED
    if task.status is Status.UNPUBLISHED or (change and task.status is Status.HANDED_OVER):
        task.reason = "It was withdrawn, because text that it may quote was edited or deleted."
        task.record_only = True  # so that it does not pause its metric
        task.move(Status.FINDING, max(cause.erased_at or cause.at, task.changed_at))
    if change:
        task.title = task.patch = ""
        task.branch = task.branch if task.pull else ""
    return task
