"""The day's change: a suggestion made by code or, with a model, a draft that the critic has judged."""

from contextlib import suppress
from dataclasses import replace

from sensorloop.agent.dossier import Dossier
from sensorloop.changes.audits import AuditLog
from sensorloop.changes.suggestion import with_suggestion
from sensorloop.git import GitError
from sensorloop.github.trigger import Trigger
from sensorloop.repository import Repository
from sensorloop.settings import Settings
from sensorloop.state.drafted import Drafted, Drafting, Ending


def draft(
    dossier: Dossier, audits: AuditLog, repository: Repository, settings: Settings, trigger: Trigger | None
) -> Drafting:
    ledger = dossier.ledger
    if not (trigger or dossier.is_blind):
        with suppress(GitError):  # the files cannot be read today, so the offer stays as it is
            ledger = with_suggestion(ledger, dossier.advice, repository, settings, dossier.activity.now)
    if not settings.has_model:
        return Drafting(Drafted(ending=Ending.NO_MODEL, candidates=dossier.advice.top_tier), ledger, audits)

    from sensorloop.agent.draft import draft_with_model  # a tenth of all imports

    return draft_with_model(replace(dossier, ledger=ledger), audits, repository, settings, trigger)
