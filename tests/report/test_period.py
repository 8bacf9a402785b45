import csv
import json
from datetime import date, timedelta
from pathlib import Path

import pytest

from sensorloop.report.period import Dates
from tests.fakes.world import NOW

HOUR, DAY = timedelta(hours=1), timedelta(days=1)
MAY = ("--since", "2026-05-01", "--until", "2026-05-31")


@pytest.fixture
def recorded(sensorloop, world, github):
    may, april = NOW - 30 * DAY, NOW - 60 * DAY
    world.open(True, may, "maintainer-2").add("review", may + 2 * HOUR).add("merged", may + 10 * HOUR)
    world.open(True, may, "stranger-1", labels=["=cmd|' /C calc'!A0"]).add("comment", may + 100 * HOUR)
    world.open(True, may, "stranger-2").add("comment", may + HOUR, "greeter").add("comment", may + 80 * HOUR)
    world.open(True, april).add("comment", april + 6 * HOUR)
    sensorloop.run("--ignore-users", "greeter")
    github.requests.clear()
    yield sensorloop
    assert not github.requests


def test_each_cell_has_its_value_and_its_count_as_the_run_counted_them(recorded):
    rows = json.loads(recorded("report", *MAY, "--by", "author-type", "--format", "json").stdout)["rows"]

    waits = {row["group"]: row for row in rows if row["figure"]["name"] == "pr_response_hours"}
    assert {group: (row["now"]["value"], row["now"]["count"]) for group, row in waits.items()} == {
        "": (80, 3),
        "members": (2, 1),
        "returning contributors": (None, 0),
        "newcomers": (90, 2),
    }
    assert waits["returning contributors"]["before"]["value"] == 6


def test_it_names_nobody_and_says_why_a_figure_is_missing(recorded):
    text = recorded("report", "--since", "2025-06-01").stdout

    assert "| Pull requests opened by people | 4 | the state's items start on 2025-05-18 |" in text
    assert "stranger" not in text


def test_a_label_stays_text_in_a_spreadsheet(recorded):
    rows = csv.DictReader(recorded("report", *MAY, "--by", "label", "--format", "csv").stdout.splitlines())

    assert {row["group"] for row in rows} == {"", "(no label)", "'=cmd|' /C calc'!A0"}


@pytest.mark.parametrize(
    ("arguments", "fix"),
    [(("--until", "2026-07-01"), "ends on 2026-06-14"), (("--since", "2026-07-01"), "`--since` must be")],
)
def test_a_period_that_cannot_be_known_is_refused(recorded, arguments, fix):
    assert fix in recorded("report", *arguments, code=1).stderr


def test_with_no_state_it_says_what_to_run(sensorloop):
    assert "Run `sensorloop run` first" in sensorloop("report", code=1).stderr


@pytest.mark.parametrize(
    ("period", "before"),
    [("2026-01-01 2026-03-31", "2025-10-01 2025-12-31"), ("2026-03-05 2026-03-11", "2026-02-26 2026-03-04")],
)
def test_the_period_before_a_quarter_is_a_quarter(period, before):
    since, until = map(date.fromisoformat, period.split())
    found = Dates(since=since, until=until).before

    assert f"{found.since} {found.until}" == before


def test_a_state_of_format_2_gives_every_figure_but_the_rounds(sensorloop):
    state = Path(__file__).parents[1] / "data/state-2"

    rows = json.loads(sensorloop("report", "--state", str(state), "--format", "json").stdout)["rows"]

    cells = {row["figure"]["name"]: row["now"] for row in rows}
    assert cells["prs_opened"]["value"] > 0
    assert cells["pr_stalled_share"]["value"] is None
    assert "pushes and replies" in cells["pr_stalled_share"]["why_missing"]
