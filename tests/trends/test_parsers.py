"""Whatever a file or a script holds, it is read or refused with a message."""

import random
from contextlib import suppress

import pytest

from sensorloop.errors import SensorloopError
from sensorloop.metrics.own import ScriptOutput, read_output
from sensorloop.trends.series import from_csv, to_csv, waits_from_csv

PIECES = [*',\n\r"\0 =#-+.eT:Z\ufeff\x85İ٣', "nan", "inf", "1e999", "9" * 400, "0001-01-01", "9999", "+23:59", "worse="]
SERIES = "date,metric,value\n2026-01-02,open_prs,4\n2026-01-03,open_prs,1.5e3\n"
ITEMS = "metric,started,hours\nwait,2026-01-02T03:04:05+02:00,4.5\nwait,2026-01-03,\n"
PRINTED = "size,12.5,unit=MB,worse=lower\ntests,3,title=Tests\n"


def printed(text):
    return read_output(ScriptOutput(script="a.py", digest="a", printed=text))


def mutants(text):
    rng = random.Random(1)
    for _ in range(3000):
        mutant = text
        for _ in range(rng.randint(1, 3)):
            at = rng.randrange(len(mutant))
            mutant = mutant[:at] + rng.choice(PIECES) + mutant[at + rng.choice((0, 0, 1, 4, 10)) :]
        yield mutant


def test_a_series_that_is_read_can_be_stored_and_read_again():
    read = []
    for text in mutants(SERIES):
        with suppress(SensorloopError):
            read.append(from_csv(text, "file"))

    assert 30 < len(read) < 2500
    assert all(to_csv(from_csv(to_csv(series), "file")) == to_csv(series) for series in read)


def test_waits_that_are_read_have_a_length_and_a_likely_day():
    read = []
    for text in mutants(ITEMS):
        with suppress(SensorloopError):
            read += [wait for waits in waits_from_csv(text, "file").values() for wait in waits]

    assert read
    assert all(hours >= 0 and 1969 <= day.year <= 2201 for day, hours in read)


def test_a_scripts_values_that_are_read_are_finite():
    read = []
    for text in mutants(PRINTED):
        with suppress(SensorloopError):
            read += printed(text)

    assert read
    assert all(abs(value.value) <= 1e15 for value in read)


@pytest.mark.parametrize("value", ["9" * 60_000, "9" * 60_000 + "x", "1." + "0" * 60_000 + "e"], ids=len)
def test_a_value_of_60000_digits_is_refused_in_a_short_message(value):
    with pytest.raises(SensorloopError, match=r"^.{,200}is not a finite number"):
        printed(f"size,{value}")
