"""What became of a change, as plain text for any page or prompt."""

from datetime import date

from sensorloop.activity.days import spoken
from sensorloop.changes.tasks import Status, Task
from sensorloop.report.sentences import late_words
from sensorloop.text import count
from sensorloop.trends.figures import figure, mid_sentence
from sensorloop.trends.metric import WINDOW_DAYS, Metric
from sensorloop.trends.reread import Answers, Reread, due_on

_OUTCOMES = {
    "improved": "Improved",
    "inconclusive": "Better, though it might have been anyway",
    "not_improved": "Not improved",
}
_AGAINST_USUAL = {"short": "still worse than", "returned": "at about", "beyond": "better than"}
_FATES = {
    Status.FINDING: "Looked into on {day}, and no change followed.",
    Status.REJECTED: "Rejected by the critic on {day}.",
    Status.HANDED_OVER: "On offer since {day}.",
    Status.WITHDRAWN: "Withdrawn on {day}: {reason}",
    Status.UNPUBLISHED: "Approved on {day}, and not published yet.",
    Status.PROPOSED: "Open as a draft since {day}.",
    Status.STALE: "Open as a draft that has been stale since {day}.",
    Status.DECLINED: "Declined on {day}.",
    Status.WATCHING: "Merged on {day}, and under watch until {due}.",
    Status.NOT_RUNNING: "Not running: {reason}",
    Status.REVERTED: "Reverted on {day}.",
}


def result_sentence(task: Task, metric: Metric, today: date) -> str:
    """What became of any task. It holds no model's words, so it can go anywhere."""
    day = spoken(task.since, today)
    if not task.reread:
        due = spoken(due_on(task.merged_on or task.since), today)
        return _FATES[task.status].format(
            day=day, due=due, reason=mid_sentence(task.reason) or "no reason was recorded."
        )
    said = f"Read again on {day}. {reread_sentence(metric, task.reread)}"
    if task.overlaps:
        said += " Another change to this metric merged in the same window, so the result is theirs together."
    return f"{said} Reverted on {spoken(task.undone_on, today)}." if task.undone_on else said


def reread_sentence(metric: Metric, result: Reread) -> str:
    return _of_metric(metric, result) + (f" {_of_answers(result.answers)}" if result.answers else "")


def _of_answers(answers: Answers) -> str:
    answered = {0: "None was", 1: "One was"}.get(answers.answered, f"{answers.answered:,} were")
    return (
        f"It asked about {count(answers.asked, answers.about)}. "
        f"{answered} answered within three days, where {round(answers.usually) or 'none'} usually would be."
    )


def _of_metric(metric: Metric, result: Reread) -> str:
    if not result.has_data:
        return "Inconclusive, with too little data on one side of the merge."
    said, before, after = _OUTCOMES[result.outcome], result.late_before, result.late_after
    later = "after" if result.days == WINDOW_DAYS else f"in the {result.days // 7} weeks after"
    figures = f"{figure(result.before, metric)} before, {figure(result.after, metric)} {later}"
    if before and after:
        said += f": {late_words(before, metric)} before, and {after.late:,} of {after.of:,} {later}."
        if metric.shape == "daily" and None not in (result.before, result.after):
            said += f" The median wait was {figures}."
        usual = "its usual level"
    else:
        said, usual = f"{said}: {figures}.", f"its usual {figure(result.usual, metric)}"
    # Beside a doubt, "better than usual" would read as the opposite verdict.
    is_at_odds = result.outcome == "not_improved" or (result.outcome, result.against_usual) == (
        "inconclusive",
        "beyond",
    )
    if result.against_usual and not is_at_odds:
        said += f" It is {_AGAINST_USUAL[result.against_usual]} {usual}."
    return said
