"""Job 1, top to bottom. Each step returns a value that no later step edits, and none writes to GitHub."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from sensorloop.activity.acted_on import reviews_of
from sensorloop.changes.suggestion import kept_offer, with_suggestion
from sensorloop.changes.tracker import follow_changes
from sensorloop.github.trigger import Trigger
from sensorloop.metrics.assessments import assess_metrics, check_muted
from sensorloop.metrics.own import ScriptOutput, find_scripts, record_own
from sensorloop.metrics.reread import reread_after
from sensorloop.metrics.scripts import built_in
from sensorloop.metrics.series import record_built_in
from sensorloop.problems.advice import diagnose_problems, find_remedies
from sensorloop.problems.ci_health import CiHealth, ci_health
from sensorloop.report.report import Report, build_report
from sensorloop.report.waiting import with_earlier
from sensorloop.repository import Progress, Repository
from sensorloop.settings import Settings
from sensorloop.state.drafted import Drafted, Ending
from sensorloop.state.erasure import erase_edited
from sensorloop.state.state import LastRun
from sensorloop.state.store import Store


def run(
    settings: Settings,
    repository: Repository,
    store: Store,
    progress: Progress,
    own_outputs: Sequence[ScriptOutput] = (),
    trigger: Trigger | None = None,
) -> Report:
    stored = store.load(settings.repo)

    # Collect, and work out who blocks each open item.
    with store.checkpoints(stored.cache, progress) as progress:
        collected = repository.collect(stored.cache, progress)
    activity = collected.activity

    # Metrics and alarms.
    recorded, script_gaps = record_own(record_built_in(stored, activity), own_outputs, activity.yesterday)
    series = recorded.comparable
    assessments = assess_metrics(recorded, activity, settings.mute_metrics)
    reviews = reviews_of(activity, settings.exemption_labels)
    ci = ci_health(activity, settings.mute_metrics, stored.last_run.ci if stored.last_run else CiHealth())

    # Re-read merged changes.
    reread, metrics = partial(reread_after, assessments, series, activity), {*built_in(), *series}
    ledger, change_gaps = follow_changes(recorded.ledger, collected, assessments, reread, metrics, repository, settings)
    audits, text_gaps = erase_edited(recorded.audits, ledger, activity, repository)

    # The day's numbers survive whatever the model does.
    last_run = with_earlier(LastRun.of(collected, assessments.values(), reviews, ci, settings), stored.last_run)
    measured = store.save(replace(recorded, ledger=ledger, audits=audits, last_run=last_run))
    mute_gaps = check_muted(measured, settings.mute_metrics, bool(own_outputs or find_scripts(settings.workspace)))

    # Causes and remedies: one file each, in problems/causes/ and problems/remedies/.
    ledger, audits = measured.ledger, measured.audits
    kept = None if settings.has_model else kept_offer(ledger, repository, activity.now.date())
    diagnosed = diagnose_problems(assessments, series, ledger, collected, kept)
    advice = find_remedies(diagnosed, assessments, ci, ledger, activity.now.date(), repository, settings, kept)
    if not (trigger or collected.is_blind):
        ledger = with_suggestion(ledger, advice.steady, repository, settings, activity.now, assessments)

    # The agent drafts and the critic judges. What it approves goes to job 2, which is publish/.
    drafted = Drafted(ending=Ending.NO_MODEL, candidates=advice.top_tier)
    if settings.has_model:
        from sensorloop.agent.dossier import Dossier  # these are a tenth of all imports
        from sensorloop.agent.draft import draft
        from sensorloop.critic.approver import Approver

        dossier = Dossier(activity, collected.queue, series, assessments, reviews, ledger, advice)
        critic = Approver(settings, repository, audits, activity.now)
        drafted, ledger, audits = draft(dossier, critic, repository, settings, trigger)

    state = store.save(replace(measured, ledger=ledger, audits=audits), with_cache=False)
    gaps = [*script_gaps, *change_gaps, *text_gaps, *mute_gaps]
    return build_report(state, collected, advice, drafted, gaps, repository.requests, settings)
