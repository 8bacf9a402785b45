"""Holds the causes, the remedies, the metrics and the manual together."""

import re
from dataclasses import replace
from pathlib import Path

from sensorloop.activity.history import Coverage
from sensorloop.metrics.scripts import built_in
from sensorloop.problems.advice import REMEDIES
from sensorloop.problems.diagnosis import CAUSES, diagnose
from sensorloop.problems.facts import Facts, Weeks
from sensorloop.trends.assessment import Assessment
from sensorloop.trends.flags import assess
from tests.builders import activity, day, item

ROOT = Path(__file__).parents[2]


def test_every_id_that_is_cited_exists_and_has_its_section_in_the_manual():
    causes, remedies = [cause.id for cause in CAUSES], [remedy.id for remedy in REMEDIES]
    source = "\n".join(path.read_text() for path in (ROOT / "sensorloop").rglob("*.py"))
    cited = {*re.findall(r'\.supports\("([^"]+)"', source), *(name for each in REMEDIES for name in each.answers)}
    manual = "\n".join(path.read_text() for path in (ROOT / "docs").glob("*.md"))

    assert len({*causes, *remedies}) == len(causes) + len(remedies)
    assert cited <= set(causes)
    assert {*causes, *remedies} <= set(re.findall(r"^### .*`([a-z-]+)`", manual, re.MULTILINE))
    assert {name for cause in CAUSES for names in cause.tests for name in names} <= built_in().keys()


def test_a_metric_that_no_cause_names_is_only_asked_whether_it_is_over_or_seasonal():
    size = replace(built_in()["pr_merge_hours"].metric, name="pr_size_lines", unit="lines")
    found = activity(item(), now=24 * 400, coverage={"pulls": Coverage(day(0))})
    values = {day(n): 100 if n < 370 else 300 for n in range(400)}
    lead = Assessment(size, assess(size, values, found.yesterday), "pulls")

    diagnosis = diagnose(Facts(lead, Weeks(4, found.yesterday), found, values=values))

    assert [cause.name for cause in diagnosis.causes] == ["over", "same-last-year"]
