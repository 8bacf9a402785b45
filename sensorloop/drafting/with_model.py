"""One use of the agent and the critic, whatever started it, and what it leaves on record."""

import logging
from dataclasses import replace

from sensorloop.agent.agent import Agent
from sensorloop.agent.briefing import MOST_PROBLEMS
from sensorloop.agent.dossier import Dossier
from sensorloop.drafting.approval import Approver
from sensorloop.drafting.daily import draft_change, without_unpublishable
from sensorloop.drafting.mention import answer_mention
from sensorloop.drafting.reading import entries_in, findings_read, texts_read, with_sources
from sensorloop.errors import SensorloopError
from sensorloop.github.comments import Trigger
from sensorloop.ledger.audits import AuditLog
from sensorloop.ledger.drafted import Drafted, Drafting, Ending, with_entries
from sensorloop.model import Model
from sensorloop.repository import Repository
from sensorloop.settings import Settings

log = logging.getLogger(__name__)


def draft_with_model(
    dossier: Dossier, audits: AuditLog, repository: Repository, settings: Settings, trigger: Trigger | None
) -> Drafting:
    now, ledger = dossier.activity.now, dossier.ledger
    chosen, paused = ([], []) if trigger else (dossier.advice.top_tier[:MOST_PROBLEMS], list(dossier.advice.paused))
    about = {"candidates": chosen, "paused": paused, "asked_on": trigger.issue if trigger else None}
    model, approver = Model(settings.model, settings), Approver(settings, repository, audits, now)
    agent = Agent(model, repository)
    try:
        if trigger:
            drafted = approver.obstacle() or answer_mention(trigger, dossier, repository, agent, approver)
        elif dossier.is_blind or not repository.has_commit:
            drafted = Drafted(ending=Ending.BLIND)
        else:
            ledger = without_unpublishable(ledger, repository, approver, settings, now)
            drafted = draft_change(chosen, replace(dossier, ledger=ledger), repository, agent, approver)
    except SensorloopError as error:
        drafted = Drafted(ending=Ending.STOPPED, reason=str(error))
    log.info("it ends as: %s. %s", drafted.ending, drafted.reason)

    usage = vars(model.usage + approver.model.usage)
    drafted = drafted.model_copy(update=about | {"qualification": approver.qualification, "usage": usage})
    after = with_entries(ledger, drafted, now, settings.run_id, record_only=not settings.enable_prs)
    if not (written := sorted(entries_in(approver.audits, after).keys() - entries_in(audits, ledger))):
        return Drafting(drafted, after, approver.audits)
    shown = [*model.sent, *approver.shown]
    texts = texts_read(agent.discussions, shown, dossier.activity, trigger)
    earlier = findings_read(ledger, audits.sources, shown)
    return Drafting(drafted, after, with_sources(approver.audits, now, written, after.tasks, texts, earlier))
