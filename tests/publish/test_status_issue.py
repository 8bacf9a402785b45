import json
from datetime import timedelta

import pytest

from tests.changes.test_text import rendered
from tests.fakes.github import WRITE_TOKEN
from tests.fakes.http import DROP
from tests.fakes.scripts import investigating
from tests.fakes.triage import TriageGitHub
from tests.fakes.world import BOT, NOW

DAY = timedelta(days=1)
LOUD = "@everyone fixes #1 https://example.com/x <img src=x>"


@pytest.fixture
def day(sensorloop, github, world):
    """Runs both jobs on a day, and returns what the second wrote. Open issues are under an alarm from day 20 to 60."""
    TriageGitHub(github)
    world.open(False, NOW - 300 * DAY, title=LOUD)
    for _ in range(30):
        world.open(False, NOW + 5 * DAY, "maintainer-1").add("closed", NOW + 50 * DAY)

    def both_jobs(number=None, code=0):
        if number is not None:
            world.now = NOW + number * DAY
            sensorloop.run("--mute-metrics", "backlog_age_days")
        github.writes.clear()
        both_jobs.output = sensorloop("notify", env={"GITHUB_TOKEN": WRITE_TOKEN}, code=code).output
        return [write.method + " " + write.path.rsplit("/", 1)[1].strip("0123456789") for write in github.writes]

    return both_jobs


def status_issue(world):
    (issue,) = (thing for thing in world.without_invisible(False) if thing.author == BOT)
    return issue


def comments(world):
    issue = status_issue(world)
    return [issue.texts[event] for event in issue.events if event.kind == "comment" and event.actor == BOT]


def test_one_issue_is_edited_in_place_and_only_news_is_a_comment(day, world, sensorloop):
    assert day(0) == ["POST issues"]
    assert "## 1 issue is overdue" in status_issue(world).body
    assert day(1) == ["PATCH "]
    assert day(30) == ["PATCH ", "POST comments"]
    assert day() == []
    assert day(31) == ["PATCH "]
    assert day(70) == ["PATCH ", "POST comments"]
    assert day(71) == ["PATCH "]

    alarm, recovery = comments(world)
    assert "**Alarm.** Open issues: 31; usually 1." in alarm
    assert "back to usual" in recovery
    assert sensorloop.state.series["open_issues"][(NOW + 70 * DAY).date()] == 1


def test_a_closed_issue_stays_closed_until_there_is_news(day, world):
    day(0)
    status_issue(world).add("closed", world.now)

    assert day(1) == []
    assert day(30) == ["PATCH ", "POST comments"]
    assert not status_issue(world).closed_at(world.now)


@pytest.mark.parametrize("lost", ["POST .*/issues$", "POST .*/comments"])
def test_a_lost_response_makes_nothing_twice(lost, day, world, github):
    github.fail(DROP, lost, after_applying=True)
    day(0)
    day(30)

    assert len(comments(world)) == 1


def test_a_stranger_cannot_silence_it_or_pose_as_it(day, world):
    world.open(False, NOW - DAY, "stranger", body="<!-- sensorloop:status at=9999999999 -->")
    day(0)
    day(30)
    (told,) = comments(world)
    status_issue(world).events.clear()
    status_issue(world).add("comment", world.now, "stranger", text=told)

    assert day() == ["POST comments"]


def test_an_old_runs_report_does_not_replace_a_newer_one(day, sensorloop):
    day(0)
    old = (sensorloop.out / "report.json").read_text()
    day(1)
    (sensorloop.out / "report.json").write_text(old)

    assert day() == []


def edited(sensorloop, **changes):
    (sensorloop.out / "report.json").write_text(json.dumps(sensorloop.report | changes))


def test_no_text_of_the_report_can_mention_link_or_refer(day, world, sensorloop):
    day(30)
    cause = {"name": "x", "claim": LOUD, "verdict": "supported", "because": LOUD}
    diagnosis = {"problem": "open_issues", "causes": [cause, cause], "items": [1]}
    edited(sensorloop, repo_url="https://example.com/evil", diagnoses=[diagnosis], gaps=[LOUD], notes=[LOUD])
    day()

    body = status_issue(world).body
    assert body.count("everyone") >= 3
    assert not any(live in rendered(body) for live in ("@everyone", "fixes #1", "<img", 'href="https://example.com'))
    assert "/issues/1)" not in body


@pytest.mark.parametrize(
    ("change", "why"),
    [
        ({"repo": "acme/other"}, "is of acme/other"),
        ({"now": "2020-01-01T00:00Z"}, "not today's"),
        ({"rows": 1}, "rows"),
    ],
)
def test_a_report_that_is_not_this_runs_is_refused(change, why, day, sensorloop):
    sensorloop.run()
    edited(sensorloop, **change)

    assert day(code=1) == []
    assert why in day.output


def test_a_models_words_never_reach_it(sensorloop, github, slowed, model):
    TriageGitHub(github)
    model.agent = investigating({".github/CODEOWNERS": "* @maintainer-3\n"}, finding="Model words.")
    sensorloop.run()
    sensorloop("notify", env={"GITHUB_TOKEN": WRITE_TOKEN})

    assert "Apply or ignore a change for" in status_issue(slowed).body
    assert not any(words in status_issue(slowed).body for words in ("Model words", "Share first reviews"))
