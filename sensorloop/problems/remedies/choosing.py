"""The remedies that a diagnosis leads to."""

from collections.abc import Callable

from sensorloop.activity.history import Activity
from sensorloop.changes.ready import NotOffered, ReadyChange
from sensorloop.problems.cause import Diagnosis
from sensorloop.problems.ci_periods import MINUTES
from sensorloop.problems.remedies import author_reminder, backup_responders, digest
from sensorloop.problems.remedies.ci import ci_remedies
from sensorloop.problems.rule_remedy import RulesFile

_FOR_PEOPLE = (backup_responders.remedy, author_reminder.remedy, digest.remedy)
_PASSING = ("same-last-year", "clean-up", "fewer-arrived")


def remedies_for(
    diagnosis: Diagnosis, activity: Activity, has_risen: bool, rules_file: Callable[[], RulesFile]
) -> list[ReadyChange | NotOffered]:
    """The best first. `rules_file` may have to fetch the repository, so it is called only when needed."""
    if diagnosis.problem == MINUTES:
        return ci_remedies(activity, activity.workflows, has_risen and not diagnosis.is_over)
    is_passing = any(map(diagnosis.supports, _PASSING)) and not diagnosis.supports("responder-left")
    if diagnosis.is_over or diagnosis.source is None:
        return []
    if is_passing or diagnosis.supports("one-source"):
        what = "This" if is_passing else "A burst from one author or one day"
        why = f"{what} should pass by itself, and a rule would take the credit."
        return [NotOffered("triage-rule", diagnosis.problem, why)]
    found = (remedy(diagnosis, activity, rules_file) for remedy in _FOR_PEOPLE)
    return sorted(filter(None, found), key=lambda each: isinstance(each, NotOffered))
