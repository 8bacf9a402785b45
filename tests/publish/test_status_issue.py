import json
from datetime import timedelta

import pytest

from sensorloop.changes.ledger import entry_id
from sensorloop.changes.tasks import Status
from sensorloop.publish.status_issue import TITLE
from sensorloop.report import files
from sensorloop.report.news import news_in
from sensorloop.report.report import Followed
from sensorloop.trends.metric import Metric
from sensorloop.trends.reread import Reread
from tests.builders import task
from tests.changes.test_text import rendered
from tests.fakes.github import WRITE_TOKEN
from tests.fakes.graph import account
from tests.fakes.http import DROP, Response
from tests.fakes.rest import refusal
from tests.fakes.scripts import investigating
from tests.fakes.triage import TriageGitHub
from tests.fakes.world import BOT, MAINTAINER, NOW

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
    (issue,) = (thing for thing in world.visible(False) if thing.author == BOT)
    return issue


def comments(world):
    issue = status_issue(world)
    return [issue.texts[event] for event in issue.events if event.kind == "comment" and event.actor == BOT]


def test_one_issue_is_edited_in_place_and_only_news_is_a_comment(day, world, sensorloop):
    assert day(0) == ["POST issues"]
    assert "everyone" in status_issue(world).body
    assert day(1) == ["PATCH "]
    assert day(30) == ["PATCH ", "POST comments"]
    assert day() == []
    assert day(31) == ["PATCH "]
    assert day(70) == ["PATCH ", "POST comments"]
    assert day(71) == ["PATCH "]

    alarm, recovery = comments(world)
    assert "**Alarm: " in alarm and "Open issues: 31; usually 1." in alarm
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


def edit(world, body, **fields):
    issue = status_issue(world)
    issue.body = body
    issue.fields |= {"lastEditedAt": world.now, "editor": account(MAINTAINER)} | fields


@pytest.mark.parametrize(
    "typed",
    [
        lambda body: f"Rota: ann\r\n\r\n{body}",
        lambda body: f"{body}\n\nRota: ann",
        lambda body: "Rota: ann\n" + body.partition("\n")[2],
        lambda body: "Rota: ann",
    ],
    ids=["above", "below", "over the marker", "over everything"],
)
def test_what_a_person_types_stays_and_nothing_is_told_again(typed, day, world):
    day(30)
    edit(world, typed(status_issue(world).body))

    assert day(31) + day(32) == ["PATCH ", "PATCH "]
    body = status_issue(world).body
    assert (body.count("Rota: ann"), body.count("<sub>"), body.count("sensorloop:status")) == (1, 1, 1)
    assert day() == []


def test_a_renamed_issue_with_no_marker_is_known_by_its_footer(day, world):
    day(0)
    edit(world, status_issue(world).body.partition("\n")[2], title="Our list")

    assert day(1) == ["PATCH "]


def test_another_workflows_issue_that_quotes_the_marker_is_left_alone(day, world):
    world.open(False, NOW - DAY, BOT, body="CI failed for:\n<!-- sensorloop:status at=9999999999 -->")

    assert day(0) == ["POST issues"]


@pytest.mark.parametrize("empty", ["GraphQL", "REST"])
def test_empty_listings_open_no_second_issue(empty, day, world, github):
    day(0)
    day(1)
    if empty == "REST":
        github.fail(Response(200, []), "GET .*/issues$", times=99)
    else:
        world.fields["issues"] = lambda **_: []

    assert day() == []


def test_a_locked_issue_gets_its_news_and_stays_locked(day, world):
    day(0)
    status_issue(world).fields |= {"locked": True, "activeLockReason": "spam"}

    assert day(30)[-3:] == ["DELETE lock", "POST comments", "PUT lock"]
    assert len(comments(world)) == 1
    assert [status_issue(world).fields[name] for name in ("locked", "activeLockReason")] == [True, "spam"]


@pytest.mark.parametrize("bot", ["stale[bot]", BOT, "k8s-triage-robot"])
def test_a_bots_close_is_undone_quietly(bot, day, world):
    day(0)
    status_issue(world).add("closed", world.now, bot)

    assert day(1) == ["PATCH "]
    assert not status_issue(world).closed_at(world.now)


def test_the_weekly_comment_names_what_is_newly_overdue_once_until_a_person_closes_the_issue(day, world):
    world.things = {1: world.things[1]}
    titled = {"Known": -9, "Answered": -1, "New": 0, "Later": 7, "Unheard": 22}
    pulls = {title: world.open(True, NOW + days * DAY, title=title) for title, days in titled.items()}
    pulls["Answered"].add("review", NOW + 6 * DAY, state="CHANGES_REQUESTED")

    assert [n for n in (0, 6, 7, 8, 13, 14, 21) if "POST comments" in day(n)] == [7, 14]
    assert [[title for title in titled if title in text] for text in comments(world)] == [["New"], ["Later"]]
    assert "first review" in comments(world)[0] and "@" not in comments(world)[0]
    status_issue(world).add("closed", world.now)
    assert day(28) == []


def test_a_second_piece_of_news_waits_for_the_next_day(day, world, sensorloop):
    day(0)
    day(30)
    failure = {"workflow": ".github/workflows/nightly.yml", "jobs": ["build"], "step": None, "since": "2026-07-01"}
    edited(sensorloop, ci={"failing": [failure | {"event": "schedule", "failed": 9}]})

    assert "POST comments" not in day()
    world.now += DAY
    assert day() == ["POST comments"]
    assert "/actions/workflows/nightly.yml" in comments(world)[1] and "Alarm" not in comments(world)[1]
    world.now += DAY
    assert "POST comments" not in day()


def test_an_item_that_leaves_the_list_for_a_day_is_not_named_again(day, world, sensorloop):
    world.things = {1: world.things[1]}
    world.open(True, NOW - 9 * DAY)
    day(0)
    world.now += DAY
    edited(sensorloop, queue=[], now=world.now.isoformat())
    day()

    assert day(7) == ["PATCH "]


def test_a_suggestion_that_comes_back_is_news_only_after_a_quarter(sensorloop, github):
    sensorloop.run()
    report, told, heard = files.read(sensorloop.out), [], []
    for days in (0, 30, 200):
        offer = task(Status.HANDED_OVER, days, is_suggestion=True, remedy="cache-dependencies")
        offer.created_at = NOW + days * DAY
        report.followed = [Followed(task=offer, metric=Metric("ci_feedback_minutes", "The wait for CI"))]
        news = news_in(report, told)
        told += [item.key for item in news]
        heard.append([item.kind for item in news])

    assert heard == [["suggestion"], [], ["suggestion"]]


def test_each_kind_of_news_about_changes_is_told_once_with_what_to_do(day, world, sensorloop):
    day(0)
    metric, merged = {"name": "open_prs", "title": "Open pull requests"}, {"merged_on": NOW.date() - 30 * DAY}
    tasks = [
        task(Status.ESCALATED, 1, pull=7, title="Model words", reread=Reread("not_improved", 10, 12), **merged),
        task(Status.NOT_RUNNING, 2, reason="No workflow runs `triage`. @everyone", **merged),
        task(Status.HANDED_OVER, 3, title="Model words", patch="+on: push"),
    ]
    tasks[2].since = NOW.date()
    weeks = {"metric": metric, "weeks": {"2026-06-01": 10}}
    followed = [{"task": one.model_dump(mode="json"), "metric": metric, "around_merge": weeks} for one in tasks]
    slower = {"workflow": ".github/workflows/ci.yml", "day": "2026-05-10", "minutes_before": 9, "minutes_after": 20}
    edited(sensorloop, followed=followed, ci={"changes": [slower]})
    day()
    world.now += DAY
    day()

    (text,) = comments(world)
    asked = ("Not improved", "`sensorloop:resume`", "Nothing carries out", "waits for a person", "CI got slower")
    assert [words for words in asked if words not in text] == []
    assert "Model words" not in text and "@everyone" not in rendered(text)


def test_a_comment_that_failed_is_made_the_next_day(day, world, github):
    day(0)
    github.fail(refusal(422, "No"), "POST .*/comments")
    day(30, code=1)

    assert day(31) == ["PATCH ", "POST comments"]


def test_a_recovery_is_not_told_during_an_outage(day, world, sensorloop):
    day(0)
    day(30)
    world.now = NOW + 70 * DAY
    sensorloop.run("--mute-metrics", "backlog_age_days")
    edited(sensorloop, unread=["CI runs"], delays=["The runs could not be read."])

    assert "POST comments" not in day()
    assert "POST comments" in day(71)


def test_an_issue_of_an_earlier_version_is_told_nothing_again_and_its_comments_are_read_once(day, world, github):
    issue = world.open(False, NOW - DAY, BOT, title=TITLE, body="<!-- sensorloop:status at=1&told= -->\n## Old")
    for n in range(250):
        issue.add("comment", NOW + n * DAY / 10, BOT, text=f"<!-- sensorloop:news told=key{n} -->")
    issue.add("comment", NOW + 26 * DAY, BOT, text=f"<!-- sensorloop:news told={entry_id('alarm', 'open_issues')} -->")

    assert day(30) == ["PATCH "]
    github.requests.clear()
    assert day(31) == ["PATCH "]
    assert sum(request.path.endswith("/comments") for request in github.requests) == 1
    assert len(issue.body.partition("\n")[0]) < 2000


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
