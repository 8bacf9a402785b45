"""Job 1, top to bottom. Each step returns a value that no later step edits, and none writes to GitHub."""

from collections.abc import Sequence
from dataclasses import replace

from sensorloop.activity.acted_on import reviews_of
from sensorloop.agent.day import draft
from sensorloop.agent.dossier import Dossier
from sensorloop.changes.tracker import follow_changes
from sensorloop.github.trigger import Trigger
from sensorloop.metrics.assessments import assess_metrics, check_muted
from sensorloop.metrics.own import ScriptOutput, find_scripts, record_own
from sensorloop.metrics.series import record_built_in
from sensorloop.problems.advice import advise
from sensorloop.report.report import Report, build_report
from sensorloop.repository import Progress, Repository
from sensorloop.settings import Settings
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

    with store.checkpoints(stored.cache, progress) as progress:
        collected = repository.collect(stored.cache, progress)
    activity = collected.activity

    recorded, script_gaps = record_own(record_built_in(stored, activity), own_outputs, activity.yesterday)
    series = recorded.comparable
    assessments = assess_metrics(recorded, activity, settings.mute_metrics)
    reviews = reviews_of(activity, settings.exemption_labels)

    followed = follow_changes(recorded.ledger, collected, assessments, series, repository, settings)

    checked, text_gaps = erase_edited(recorded.audits, followed.ledger, activity, repository)

    # The day's numbers survive whatever the model does.
    last_run = LastRun.of(collected, assessments.values(), reviews, settings)
    measured = store.save(replace(recorded, ledger=followed.ledger, audits=checked, last_run=last_run))
    mute_gaps = check_muted(measured, settings.mute_metrics, bool(own_outputs or find_scripts(settings.workspace)))

    advice = advise(assessments, series, measured.ledger, collected, repository, settings)

    dossier = Dossier(activity, collected.queue, series, assessments, reviews, measured.ledger, advice)
    drafted, ledger, audits = draft(dossier, measured.audits, repository, settings, trigger)
    state = store.save(replace(measured, ledger=ledger, audits=audits), with_cache=False)

    gaps = [*script_gaps, *followed.gaps, *text_gaps, *mute_gaps]
    return build_report(state, collected, advice, drafted, gaps, repository.requests, settings)
