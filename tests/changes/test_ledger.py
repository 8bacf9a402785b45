"""What the ledger remembers of a change that people did not want, and how each fate is told."""

import pytest

from sensorloop.changes.ledger import MOST_TASKS, Ledger, turned_down
from sensorloop.changes.tasks import Status
from sensorloop.report.results import result_sentence
from sensorloop.trends.reread import Answers, Reread
from tests.builders import WAIT, at, day, task


def patch(*lines, path=".github/triage.yml", start=1):
    return f"diff --git a/{path} b/{path}\n--- a/{path}\n+++ b/{path}\n@@ -{start} +{start} @@\n" + "\n".join(lines)


RULE = patch("+- name: ask", "+  do: route", "+  after-days: 3")


def reverted_long_ago():
    change = task(Status.WATCHING, patch=RULE, remedy="backup-reviewers", merged_on=day(0))
    change.move(Status.REVERTED, at(24))
    ledger = Ledger(tasks=[change, *(task(Status.DECLINED, 2, id=str(n), pull=n + 1) for n in range(MOST_TASKS))])
    ledger.trim(day(90))
    return Ledger.model_validate_json(ledger.model_dump_json())


@pytest.mark.parametrize(
    ("change", "is_same"),
    [
        ({"patch": RULE}, True),
        (
            {"patch": patch("+# Ours", "+  - name: other", "+    after-days: 3 # soon", '+    do: "route"', start=9)},
            True,
        ),
        ({"patch": RULE + "\n" + patch("+A note.", path="README.md")}, True),
        ({"remedy": "route-first-reviews"}, True),
        ({"patch": RULE.replace("3", "7")}, False),
        ({"remedy": "route-second-looks"}, False),
        ({}, False),
    ],
)
def test_a_reverted_change_rests_for_90_days_however_it_is_worded(change, is_same):
    ledger = reverted_long_ago()

    assert bool(turned_down(ledger, day(90), **change)) == is_same
    assert not turned_down(ledger, day(91), **change)


@pytest.mark.parametrize("status", Status)
def test_every_fate_is_told_without_a_models_words(status):
    has_result = status in (Status.IMPROVED, Status.INCONCLUSIVE, Status.NOT_IMPROVED, Status.ESCALATED)
    reason = "MODEL" if status in (Status.REJECTED, Status.FINDING) else "It was muted."
    result = Reread("improved", 9, 4) if has_result else None

    said = result_sentence(task(status, title="MODEL", finding="MODEL", reason=reason, reread=result), WAIT, day(9))

    assert "MODEL" not in said
    assert "2 March" in said or said == "Not running: it was muted."


def test_a_rule_that_asks_is_reported_with_its_answers():
    result = Reread("improved", 9, 4, answers=Answers(31, 22, 8.2, 0, "pull request"))

    assert result_sentence(task(Status.IMPROVED, reread=result), WAIT, day(9)).endswith(
        "It asked about 31 pull requests. 22 were answered within three days, where 8 usually would be."
    )
