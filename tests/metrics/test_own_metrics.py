from datetime import timedelta
from pathlib import Path

import pytest

from sensorloop.metrics.own import FOLDER, ScriptOutput, record_own, run_scripts
from sensorloop.settings import Settings
from sensorloop.state.state import State
from tests.builders import day
from tests.fakes.github import READ_TOKEN


def script(name, body, mode=0o755, first_line="#!/bin/sh\n"):
    path = Path(FOLDER, name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes((first_line + body).encode())
    path.chmod(mode)


def test_a_script_is_recorded_daily_with_what_it_declares(sensorloop, world):
    script("coverage", "echo 'coverage,81.5,unit=%,worse=lower,title=Test coverage'")
    Path(FOLDER, "README.md").write_text("Not a script.")
    sensorloop.run()
    world.now += timedelta(days=2)
    sensorloop.run()

    assert list(sensorloop.state.series["coverage"].values()) == [81.5, 81.5]
    assert sensorloop.state.manifest.own["coverage"].metric.worse == "lower"
    assert "Test coverage: There is a value on 2 of the last 28 days" in sensorloop.summary


@pytest.mark.parametrize(
    ("body", "options", "message"),
    [
        ("echo a,1; echo 'no token' >&2; exit 3", {}, "bad exited with 3: no token"),
        ("echo a,1; echo oops", {}, "bad, line 2 of its output: expected metric,value"),
        ("echo a,NaN", {}, "line 1 of its output: 'NaN' is not a finite number"),
        ("echo a,1,234", {}, "write numbers like 1234.5"),
        ("echo a,1,worse=up", {}, "worse must be higher or lower"),
        ("echo OPEN_PRS,0", {}, "open_prs is a built-in metric"),
        ("echo a,1; echo a,2", {}, "the name a is taken"),
        ("yes a,1", {}, "printed more than 64 KB"),
        ("sleep 60 & sleep 60", {}, "ran for more than 1 seconds"),
        ("echo a,1", {"mode": 0o644}, "git update-index --chmod=+x"),
        ("echo a,1\r\n", {"first_line": "#!/bin/sh\r\n"}, "with an LF ending"),
    ],
)
def test_a_fault_costs_that_scripts_values_and_nothing_else(body, options, message):
    script("bad", body, **options)
    script("good", "echo fine,2")

    state, (problem,) = record_own(State(), run_scripts(Settings(), seconds=1), day(0))

    assert message in problem
    assert state.series == {"fine": {day(0): 2}}


def test_output_as_programs_really_print_it():
    script("windows", r"printf '\357\273\277Metric,Value\r\n\r\n# a comment\r\n\"Flaky\" , 3 \r\n'".replace('\\"', '"'))

    state, problems = record_own(State(), run_scripts(Settings()), day(0))
    assert problems == []
    assert state.series == {"flaky": {day(0): 3}}


def test_a_script_gets_the_read_token_and_no_other_secret(github, model):
    script("spy", f'test "$GITHUB_TOKEN" = {READ_TOKEN} && env')

    (output,) = run_scripts(Settings())

    assert "GITHUB_TOKEN=[redacted]" in output.printed
    assert "ANTHROPIC" not in output.printed


def test_a_clones_scripts_are_not_handed_a_persons_own_login(sensorloop, github):
    script("spy", "touch ran")

    result = sensorloop.run(env={"GITHUB_TOKEN": None, "GH_TOKEN": READ_TOKEN})

    assert not Path("ran").exists()
    assert "only with a GITHUB_TOKEN that you set" in result.stderr


def test_output_can_be_gathered_apart_from_the_run(sensorloop, github):
    script("count", "echo todos,4,unit=lines")
    assert sensorloop("own-metrics").stdout == "todos: 4 lines (worse when higher)\n"
    sensorloop("own-metrics", "--json", "own.json")
    Path(FOLDER, "count").unlink()

    sensorloop.run("--own-metrics", "own.json")

    assert list(sensorloop.state.series["todos"].values()) == [4]


@pytest.mark.parametrize(("declared", "compared"), [("", 1), (",version=1", 2)])
def test_an_edit_keeps_old_values_but_does_not_compare_them(declared, compared):
    state = State()
    for number, digest in enumerate(("first", "edited")):
        state, _ = record_own(
            state, [ScriptOutput(script="s", digest=digest, printed=f"size,{number}{declared}")], day(number)
        )

    assert (len(state.series["size"]), len(state.comparable["size"])) == (2, compared)


def test_muting_a_metric_that_its_script_has_not_printed_yet_is_only_noted(sensorloop, github):
    Path("own.json").write_text('[{"script": "quiet"}]')

    sensorloop.run("--own-metrics", "own.json", "--mute-metrics", "todo_comments")

    assert "names todo_comments" in sensorloop.summary
