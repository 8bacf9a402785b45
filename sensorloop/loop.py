"""Job 1, top to bottom. It writes nothing to GitHub."""

from collections.abc import Sequence

from sensorloop.drafting.approval import Team
from sensorloop.drafting.daily import work_on_worst_trend
from sensorloop.drafting.mention import answer_mention
from sensorloop.github.comments import Trigger
from sensorloop.ledger.following import follow
from sensorloop.measure.assessing import assess_metrics, check_muted, comparable
from sensorloop.measure.own_scripts import ScriptOutput
from sensorloop.measure.own_values import record_own
from sensorloop.measure.recording import record_built_in
from sensorloop.report.building import build_report
from sensorloop.report.report import Report
from sensorloop.repository import Progress, Repository
from sensorloop.settings import Settings
from sensorloop.situation import Situation
from sensorloop.state.store import Store


def run(
    settings: Settings,
    repository: Repository,
    store: Store,
    team: Team | None,
    progress: Progress,
    own_outputs: Sequence[ScriptOutput] = (),
    trigger: Trigger | None = None,
) -> Report:
    state = store.load(settings.repo)
    with store.checkpoints(state.cache, progress) as progress:
        collected = repository.collect(state.cache, progress)

    record_built_in(state, collected.activity)
    problems = record_own(state, own_outputs, collected.activity.yesterday)
    assessments = assess_metrics(state, collected.activity, settings.mute_metrics)
    situation = Situation(settings, repository, state, collected, comparable(state), assessments)

    problems += follow(situation)
    situation.stamp()
    store.save(state)  # the day's numbers survive whatever the model does
    if not problems:  # a script that failed has not named its metrics
        check_muted(state, settings.mute_metrics)

    drafted = answer_mention(trigger, situation, team) if trigger else work_on_worst_trend(situation, team)
    store.save(state, with_cache=False)
    return build_report(situation, drafted, problems, team.usage if team else None)
