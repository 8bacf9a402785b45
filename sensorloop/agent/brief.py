"""The dossier as the agent's first message shows it. Each part is a result with an id, as if a tool had been called."""

from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from difflib import unified_diff

from sensorloop.agent import breakdowns
from sensorloop.agent.breakdowns import Table
from sensorloop.agent.dossier import Dossier, describe, recall
from sensorloop.agent.toolbox import Toolbox, as_text
from sensorloop.changes.description import diagnosis_lines
from sensorloop.changes.ready import ReadyChange
from sensorloop.changes.tasks import Status, Task
from sensorloop.errors import SensorloopError
from sensorloop.git import Snapshot
from sensorloop.problems.cause import Diagnosis
from sensorloop.problems.ci_periods import FAILURES, MINUTES
from sensorloop.report.ci import change_sentence, failure_sentence, flaky_sentence, wait_sentence
from sensorloop.report.sentences import problem_sentence
from sensorloop.repository import Discussion
from sensorloop.text import count, without_hidden
from sensorloop.triage.runner import WORKFLOW

MOST_PROBLEMS = 3
_MOST_TASKS, _MOST_ITEMS, _MOST_NOT_OFFERED = 5, 8, 6
_MOST_WORKFLOWS = 3
_LONGEST_DIFF = 2000


@dataclass(frozen=True)
class Brief:
    """What the agent is told of one problem."""

    text: str
    figures: list[str]  # the ids of the parts that the critic sees with any change, cited or not
    remedies: dict[str, ReadyChange]  # by id


def brief_on(
    name: str, dossier: Dossier, files: Snapshot, discussion: Callable[[int], Discussion], toolbox: Toolbox
) -> Brief:
    problem, advice, activity = dossier.problem(name), dossier.advice, dossier.activity
    diagnosis, ids = dossier.diagnosis(name), list[str]()

    def add(source: str, *lines: str) -> str:
        # Line by line, so that a comment opened in a job's name cannot swallow the rest.
        ids.append(toolbox.keep(f"{source} of {name}", "\n".join(map(without_hidden, lines))))
        return ids[-1]

    metrics = (as_text(describe(assessment)) for assessment in problem.assessments)
    figures = [add("metrics", problem_sentence(problem.lead), *metrics)]
    add(
        "diagnosis",
        *(f"{diagnosis_lines([cause])} (id {cause.name})" for cause in diagnosis.causes),
        *_items_named(diagnosis),
    )
    if diagnosis.source and diagnosis.weeks:
        items = activity.items_of(diagnosis.source)
        figures += [add("responders", as_text(breakdowns.responders(items, diagnosis.weeks)))]
        queue = (entry for entry in dossier.queue or () if f"{entry.kind}s" == diagnosis.source)
        waiting = Counter(f"{entry.blocker}: {entry.reason}" for entry in queue)
        figures += [add("queue", as_text({f"open_{diagnosis.source}_by_who_must_act": dict(waiting)}))] * bool(waiting)
    if lines := _ci_lines(name, dossier):
        figures += [add("ci", *lines)]
    remedies = {add("remedy", *_offer(one, files)): one for one in advice.remedies if one.problem == name}
    if left := [f"{one.name}: {one.why}" for one in advice.not_offered if one.problem == name]:
        more = [f"And {len(left[_MOST_NOT_OFFERED:])} more."] if left[_MOST_NOT_OFFERED:] else []
        add("remedies not offered", *left[:_MOST_NOT_OFFERED], *more)
    if tried := dossier.tasks_on(name)[-_MOST_TASKS:]:
        add("earlier attempts", *(as_text(_recalled(task, dossier, discussion)) for task in tried))
    return Brief("\n\n".join(map(toolbox.shown, ids)), figures, remedies)


def _ci_lines(problem: str, dossier: Dossier) -> list[str]:
    """What keeps failing, or where the wait goes with the steps of the longest jobs."""
    ci, today = dossier.advice.ci, dossier.activity.now.date()
    if problem == FAILURES:
        return [
            *(failure_sentence(each, today) for each in ci.failing[:_MOST_WORKFLOWS]),
            *filter(None, [flaky_sentence(ci.flaky)]),
        ]
    if problem != MINUTES:
        return []
    waits = sorted(ci.waits, key=lambda wait: (not wait.is_held_up, -wait.minutes))[:_MOST_WORKFLOWS]
    steps = {
        wait.workflow: jobs for wait in waits if (jobs := breakdowns.ci_steps(dossier.activity, wait.workflow, most=2))
    }
    edits = (change_sentence(each, today) for each in ci.changes[:_MOST_WORKFLOWS])
    return [*map(wait_sentence, waits), *[as_text(steps)] * bool(steps), *edits]


def _items_named(diagnosis: Diagnosis) -> list[str]:
    """Without their titles, which anyone can write and the usual investigation does not need."""
    numbers = ", ".join(map(str, diagnosis.items[:_MOST_ITEMS]))
    return [f"{count(len(diagnosis.items), 'item')} made the change. The heaviest: {numbers}."] if numbers else []


def _offer(remedy: ReadyChange, files: Snapshot) -> list[str]:
    """The runner's workflow is long and always the same, so it is only named."""
    changes = (
        line
        for path, text in remedy.files.items()
        if path != WORKFLOW
        for line in unified_diff((files.text(path) or "").splitlines(), text.splitlines(), path, path, lineterm="")
    )
    diff = "\n".join(changes)
    return [
        f"{remedy.name}: {remedy.title}. {remedy.change} {remedy.reach.sentence}",
        *diff[:_LONGEST_DIFF].splitlines(),
        *(["[cut: the patch is longer]"] if diff[_LONGEST_DIFF:] else []),
        *([f"It also adds {WORKFLOW}, which carries out the rules."] if WORKFLOW in remedy.files else []),
    ]


def _recalled(task: Task, dossier: Dossier, discussion: Callable[[int], Discussion]) -> Table:
    """With the last words on a declined pull request, which usually say why."""
    recalled = recall(task)
    if task.pull and task.status in (Status.DECLINED, Status.REVERTED):
        with suppress(SensorloopError):
            _, *later = discussion(task.pull).remarks
            spoken = [remark for remark in later if remark.author in dossier.activity.people]
            recalled["last_comments"] = [f"{who}: {without_hidden(text)[:400]}" for who, _, text, _ in spoken[-3:]]
    return recalled
