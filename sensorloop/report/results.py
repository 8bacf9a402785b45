"""What became of a change, as plain text for any page or prompt."""

from sensorloop.report.sentences import late_words
from sensorloop.trends.figures import figure
from sensorloop.trends.metric import Metric
from sensorloop.trends.reread import Reread

_OUTCOMES = {"improved": "improved", "inconclusive": "better, but within noise", "not_improved": "not improved"}
_AGAINST_USUAL = {"short": "still worse than", "returned": "back at", "beyond": "better than"}


def reread_sentence(metric: Metric, result: Reread) -> str:
    if not result.has_data:
        return "Inconclusive, with too little data on one side of the merge."
    said, before, after = _OUTCOMES[result.outcome].capitalize(), result.late_before, result.late_after
    if result.outcome == "inconclusive" and result.is_back_to_usual:
        said = "Better, though it might have recovered anyway"
    figures = f"{figure(result.before, metric)} before, {figure(result.after, metric)} after"
    if before and after:
        said += f": {late_words(before, metric)} before, and {after.late:,} of {after.of:,} after."
        said += (
            f" The median wait was {figures}."
            if metric.shape == "daily" and None not in (result.before, result.after)
            else ""
        )
        usual = "its usual level"
    else:
        said, usual = f"{said}: {figures}.", f"its usual {figure(result.usual, metric)}"
    if result.against_usual and (result.outcome == "improved" or result.is_back_to_usual):
        said += f" It is {_AGAINST_USUAL[result.against_usual]} {usual}."
    return said
