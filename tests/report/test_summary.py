import json
import re
from dataclasses import replace
from datetime import timedelta
from pathlib import Path

import pytest

from sensorloop.activity.queue import QueueEntry, Reason
from sensorloop.changes.ready import NotOffered
from sensorloop.report import files
from sensorloop.text import Secrets
from sensorloop.trends.figures import figure, sparkline
from tests.builders import WAIT
from tests.changes.test_text import rendered
from tests.fakes.github import WRITE_TOKEN
from tests.fakes.rest import refusal
from tests.fakes.scripts import investigating
from tests.fakes.triage import TriageGitHub

MARKUP = "[/x] | <script>a</script> ![b](https://example.com/c.png) `\n::error::d ##[error]e"


def test_it_says_what_waits_what_got_worse_and_what_to_change_in_that_order(sensorloop, slowed):
    log = sensorloop.run(env={"GITHUB_ACTIONS": "true"}).stderr

    headline, *headings = (line for line in sensorloop.summary.splitlines() if line.startswith("#"))
    assert re.fullmatch(r"## \d+ items overdue · Alarms?: slow first responses.* · 1 change to consider", headline)
    assert headings == ["### What waits on you", "### What got worse", "### What to change", "### Metrics"]
    assert "pull requests waited over three days for a first response in the last 4 weeks" in log
    for words in ("Give a first review", "A regular responder left", "/issues/", "xychart-beta"):
        assert words in sensorloop.summary
    assert "ruled out" not in sensorloop.summary
    report = sensorloop.report
    listed = re.findall(r"^\| \[#(\d+)", sensorloop.summary.partition("<details>")[0], re.MULTILINE)
    assert report["this_week"] == list(map(int, listed))
    assert report["alarms"][0].keys() == {"problem", "since"}
    assert [(each["problem"], each["status"]) for each in report["changes"]] == [("pr_wait_hours", "handed over")]


def test_nothing_needs_a_person_only_while_no_item_is_overdue(sensorloop, world):
    world.open(False, world.now - timedelta(days=6))

    sensorloop.run("--target-days", "7")
    assert sensorloop.summary.startswith("## Nothing needs a person today")
    assert "CI minutes" not in sensorloop.summary

    sensorloop.run()
    assert sensorloop.summary.startswith("## 1 item overdue\n")
    assert [(row["kind"], row["blocker"], row["reason"]) for row in sensorloop.report["queue"]] == [
        ("issue", "maintainer", "first-review")
    ]


def test_a_busy_day_fits_a_screen_and_its_backlog_moves_on_weekly(sensorloop, world):
    for days in (*range(7, 27), *range(200, 212)):
        world.open(False, world.now - timedelta(days=days))

    def batch(days_on):
        world.now += timedelta(days=days_on)
        sensorloop.run("--mute-metrics", "issue_response_hours,open_issues")
        return re.findall(r"\[#(\d+)", sensorloop.summary.partition("<details>")[2].partition("</details>")[0])

    assert batch(0) == ["21", "22", "23", "24", "25"]
    assert sensorloop.summary.startswith("## 20 items overdue · 12 in the backlog\n")
    assert "8 more will move up" in sensorloop.summary
    unfolded = re.sub(r"</summary>.*?</details>", "", sensorloop.summary, flags=re.DOTALL)
    assert len([line for line in unfolded.splitlines() if line]) <= 25

    world.things[22].add("closed", world.now + timedelta(hours=1))
    assert batch(6) == ["21", "23", "24", "25"]
    assert batch(1) == ["26", "27", "28", "29", "30"]


def test_it_names_who_should_take_an_item_what_nobody_took_and_that_nobody_has_room(sensorloop, world):
    sensorloop.run()
    entries = [
        QueueEntry(n, "", Reason.SECOND_LOOK, world.now - timedelta(days=6 + n), ask="ana") for n in range(1, 15)
    ]
    entries[0], entries[12] = (replace(entries[n], is_untaken=True) for n in (0, 12))
    entries[13] = replace(entries[13], reason=Reason.MERGE)
    left = [NotOffered("a", "open_prs", "Nobody has room.", is_finding=True), NotOffered("b", "open_prs", "Too few.")]
    report = files.read(sensorloop.out).model_copy(update={"queue": entries, "not_offered": left, "repo_url": ""})

    page = files.summary(report, Secrets())

    assert "**Nobody has taken it** | ana |" in page
    assert "ready to merge: #14. **Nobody has taken** #13." in page
    assert "### What to change\n\nNobody has room.\n" in page
    assert not any(absent in page for absent in ("@", "Too few."))


def test_a_metrics_title_stays_text_on_the_tables_fold(sensorloop, world):
    for days in (100, 100, 27):
        world.open(True, world.now - timedelta(days=days))
    sensorloop.run()
    path = sensorloop.out / files.REPORT
    path.write_text(path.read_text().replace("Open pull requests", "<img src=x>"))

    page = rendered(files.summary(files.read(sensorloop.out), Secrets()))

    assert "&lt;img src=x&gt;" in page.partition("Flagged:")[2].partition("</summary>")[0]
    assert "<img" not in page


def test_a_backlog_alone_is_no_all_clear(sensorloop, world):
    world.open(False, world.now - timedelta(days=500))
    sensorloop.run()

    assert sensorloop.summary.startswith("## No new item is overdue · 1 in the backlog")


def test_an_outage_leads_the_summary_and_the_status_issue(sensorloop, github, world):
    TriageGitHub(github)
    github.fail(refusal(502, "Server Error"), "/actions/", times=99)
    sensorloop.run()
    sensorloop("notify", env={"GITHUB_TOKEN": WRITE_TOKEN})

    for page in (sensorloop.summary, world.things[1].body):
        assert "## CI runs could not be read\n" in page
        assert "Nothing needs" not in page


def test_it_stays_short_however_much_there_is_to_say(sensorloop, slowed):
    lines = ("".join(f"m{script}_{n},1,title={'Long ' * 11}\n" for n in range(10)) for script in range(20))
    outputs = [{"script": f"s{n}", "printed": text} for n, text in enumerate(lines)]
    Path("own.json").write_text(json.dumps(outputs + [{"script": "bad", "failure": "x" * 300}] * 20))

    sensorloop.run("--own-metrics", "own.json")

    patch = "".join(path.read_text() for path in (sensorloop.out / "handover").iterdir())
    assert len(sensorloop.summary.encode()) - 3 * len(patch) <= 16_000
    assert "more metrics" in sensorloop.summary
    assert sensorloop.summary.endswith("used no model tokens.</sub>\n")


def test_a_failed_run_leaves_the_last_good_summary(sensorloop, world):
    sensorloop.run()
    good = sensorloop.summary

    sensorloop.run(env={"GITHUB_TOKEN": "revoked"}, code=1)

    assert sensorloop.summary == good


def test_a_weak_flag_raises_no_alarm(sensorloop, world):
    for days in (100, 100, 27):
        world.open(True, world.now - timedelta(days=days))
    result = sensorloop.run()

    assert "**alarm**" not in sensorloop.summary
    assert "| flagged |" in sensorloop.summary
    assert not result.stderr


def test_a_sparse_metric_says_why_and_shows_its_year(sensorloop, world):
    opened = world.now - timedelta(days=100)
    world.open(False, opened).add("closed", opened + timedelta(hours=5))
    sensorloop.run()

    assert "About 1 issue a year; even a complete stop might not show." in sensorloop.summary
    assert "its median is 5 hours, from 1 item." in sensorloop.summary


def test_titles_and_model_text_stay_text_in_the_summary_and_the_log(sensorloop, slowed, model):
    slowed.open(True, slowed.now - timedelta(days=6), title=MARKUP)
    model.agent = investigating({"a.md": f"```\n{MARKUP}\n"}, finding=MARKUP, other_findings=[MARKUP])

    log = sensorloop.run(env={"GITHUB_ACTIONS": "true"}).output

    page = rendered(sensorloop.summary)
    assert "&lt;script&gt;a" in page
    assert not any(live in page for live in ("<script", "<img", 'href="https://example.com'))
    assert "##[" not in log
    assert not any(re.match(r"\s*::(?!warning title=sensorloop::)", line) for line in log.splitlines())


def test_the_demo_needs_no_token_and_shows_no_model_output(sensorloop):
    output = sensorloop("demo").stdout

    assert "A generated sample repository" in output
    assert "pull requests waited over three days" in output
    assert "No model is set" in output
    assert "it would have acted on" in " ".join(output.split())


def test_the_demo_runs_the_agent_if_there_is_a_model(sensorloop, model):
    assert "this would have been published" in sensorloop("demo").stdout


@pytest.mark.parametrize(
    ("shown", "expected"),
    [
        (figure(336, WAIT), "14 days or more"),
        (figure(1, WAIT), "1 hour"),
        (figure(0.0042, WAIT), "0.25 minutes"),
        (figure(0.38, WAIT), "23 minutes"),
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
