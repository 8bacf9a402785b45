from datetime import timedelta

import pytest

from sensorloop.trends.figures import change, figure, sparkline
from tests.builders import OPEN, WAIT
from tests.fakes.scripts import investigating
from tests.proposal.test_text import rendered

MARKUP = "[/x] | <script>a</script> ![b](https://example.com/c.png) `\n::error::d ##[error]e"


def test_the_first_lines_say_what_got_worse_what_moved_with_it_and_what_to_do(sensorloop, slowed):
    sensorloop.run()

    first_lines = sensorloop.summary.partition("###")[0]
    assert first_lines.startswith("## 3 things need a person today")
    for words in (
        "pull requests waited over three days for a first response in the last 4 weeks; usually",
        "Also worse: ",
        "2 regular reviewers went quiet",
        "give a first review to",
        "/issues/",
    ):
        assert words in first_lines
    assert "xychart-beta" in sensorloop.summary


def test_a_weak_flag_raises_no_alarm(sensorloop, world):
    for days in (100, 100, 27):
        world.open(True, world.now - timedelta(days=days))
    result = sensorloop.run()

    assert "alarm since" not in sensorloop.summary
    assert "flagged, no alarm" in sensorloop.summary
    assert not result.stderr


def test_a_sparse_metric_says_why_and_shows_its_year(sensorloop, world):
    opened = world.now - timedelta(days=100)
    world.open(False, opened).add("closed", opened + timedelta(hours=5))
    sensorloop.run()

    assert "About 1 issue a year; even a complete stop might not show." in sensorloop.summary
    assert "its median is 5 hours, from 1 item." in sensorloop.summary


def test_titles_and_model_text_stay_text_in_the_summary_and_the_log(sensorloop, slowed, model):
    slowed.open(True, slowed.now - timedelta(days=300), title=MARKUP)
    model.agent = investigating({"a.md": f"```\n{MARKUP}\n"}, finding=MARKUP, other_findings=[MARKUP])

    log = sensorloop.run(env={"GITHUB_ACTIONS": "true"}).output

    page = rendered(sensorloop.summary)
    assert "&lt;script&gt;a" in page
    assert not any(live in page for live in ("<script", "<img", 'href="https://example.com'))
    assert "##[" not in log
    assert not any(line.lstrip().startswith("::") for line in log.splitlines())


def test_the_demo_needs_no_token_and_shows_no_model_output(sensorloop):
    output = sensorloop("demo").stdout

    assert "A generated sample repository" in output
    assert "pull requests waited over three days" in output
    assert "The agent is off" in output


def test_the_demo_runs_the_agent_if_there_is_a_model(sensorloop, model):
    assert "this would have been published" in sensorloop("demo").stdout


@pytest.mark.parametrize(
    ("shown", "expected"),
    [
        (figure(336, WAIT), "14 days or more"),
        (figure(1, WAIT), "1 hour"),
        (figure(0.0042, WAIT), "0.0042 hours"),
        (change(0, 3, OPEN), "+3"),
        (change(10, 8, OPEN), "-20%"),
        (sparkline([0, None, 7]), "▁·█"),
    ],
)
def test_figures(shown, expected):
    assert shown == expected


def test_an_alarm_and_its_recovery_are_each_news_once(sensorloop, world, tmp_path):
    start, outputs = world.now, tmp_path / "outputs"
    world.open(False, start - timedelta(days=300))
    for _ in range(30):
        world.open(False, start - timedelta(days=40), "maintainer-1").add("closed", start + timedelta(days=2))

    def run(days, *options):
        world.now = start + timedelta(days=days)
        outputs.write_text("")
        sensorloop.run(*options, env={"GITHUB_OUTPUT": str(outputs)})
        [found] = [a for a in sensorloop.state.last_run.assessments if a.metric.name == "open_issues"]
        return found.is_news, "open_issues" in outputs.read_text().partition("clear-flags")[2]

    assert [run(0), run(0), run(1)] == [(True, True), (True, True), (False, True)]
    assert "Open issues: 31; usually 1. Since " in sensorloop.summary
    assert run(1, "--mute-metrics", "open_issues") == (False, False)
    assert run(10) == (True, False)
    assert "Open issues: back to usual after the alarm of" in sensorloop.summary
    assert run(11) == (False, False)
    assert "back to usual" not in sensorloop.summary
    assert " open_issues " in sensorloop("backtest").stdout
    assert '"alarm": true' in sensorloop("backtest", "--json").stdout


def test_a_waits_figure_is_that_of_its_items(sensorloop, world):
    for days, hours in [*((days, 1) for days in range(2, 7)), *[(9, 5)] * 6]:
        opened = world.now - timedelta(days=days)
        world.open(False, opened).add("closed", opened + timedelta(hours=hours))
    sensorloop.run()

    assert "| First response to an issue | 5\N{NO-BREAK SPACE}hours |" in sensorloop.summary
