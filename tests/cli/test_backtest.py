import json
from pathlib import Path

import pytest

from tests.builders import day

ROWS = [f"{day(n)},open_prs,{40 if n < 28 or n > 55 else 90}" for n in range(84)]
CLEAN = "\n".join(["date,metric,value", *ROWS, ""])


def backtest(sensorloop, text, *options, code=0):
    Path("series.csv").write_bytes(text.encode())
    return sensorloop("backtest", "--series", "series.csv", *options, code=code)


def test_json_has_a_line_a_day_with_the_outcome_once_it_is_known(sensorloop):
    lines = [json.loads(line) for line in backtest(sensorloop, CLEAN, "--json").stdout.splitlines()]

    assert len(lines) == 84
    assert lines[0]["status"] == "no_data"
    expected = {"metric": "open_prs", "status": "flagged", "evidence": "clear", "outcome": "improved"}
    assert lines[55] == {"date": str(day(55)), **expected}
    assert lines[56]["outcome"] is None


def test_the_default_is_a_table(sensorloop):
    assert "The latest 1 of 1 clear flags" in backtest(sensorloop, CLEAN).stdout


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        "\n" + CLEAN.replace("\n", "\n\n") + ",,\n",
        CLEAN.upper().replace(",", " , "),
        "\n".join(",".join(reversed(line.split(","))) for line in CLEAN.splitlines()),
    ],
)
def test_a_file_as_people_save_it_reads_as_a_clean_one(sensorloop, saved):
    assert backtest(sensorloop, saved, "--json").stdout == backtest(sensorloop, CLEAN, "--json").stdout


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("01/02/2026,open_prs,1", "line 86: '01/02/2026' is not a date; write it as YYYY-MM-DD"),
        ("2026-01-02,open_prs,NaN", "'NaN' is not a finite number"),
        ("2026-01-02,open_prs,1,234", "there are 4 cells, not 3"),
        (f"{day(0)},open_prs,7", "two different values"),
    ],
)
def test_an_ambiguous_row_is_named(sensorloop, row, message):
    assert message in backtest(sensorloop, CLEAN + row, code=1).stderr


def test_a_row_from_1970_is_refused_at_once(sensorloop):
    assert "has nothing between 1970-01-01 and" in backtest(sensorloop, CLEAN + "1970-01-01,open_prs,1", code=1).stderr


def test_items_give_each_days_alarm_its_start_and_the_re_read(sensorloop):
    rows = [f"wait,{day(n)}T09:00:00Z,{'' if 150 <= n < 180 else 2}" for n in range(220)]
    Path("waits.csv").write_text("\n".join(["metric,started,hours", *rows]))

    lines = [json.loads(line) for line in sensorloop("backtest", "--items", "waits.csv", "--json").stdout.splitlines()]

    since = next(line["date"] for line in lines if line["alarm"])
    assert str(day(150)) < since < str(day(170))
    quiet = {"metric": "wait", "alarm": False, "since": None, "outcome": "not_improved"}
    assert lines[140] == {"date": str(day(140)), **quiet}
    assert (lines[179]["since"], lines[179]["outcome"], lines[192]["outcome"]) == (since, "inconclusive", None)
    assert since in sensorloop("backtest", "--items", "waits.csv").stdout


def test_with_no_state_it_says_to_run_first(sensorloop):
    assert "Run `sensorloop run` first" in sensorloop("backtest", code=1).stderr
