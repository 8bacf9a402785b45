"""What each reading tool says."""

import json
from datetime import timedelta

import pytest

from sensorloop.cli.sample.history import generate
from tests.fakes import artifacts
from tests.fakes.events import comment_event
from tests.fakes.messages import call, turn
from tests.fakes.org import Threads
from tests.fakes.scripts import result_id
from tests.fakes.triage import TriageGitHub
from tests.fakes.world import NOW

DAY = timedelta(days=1)


@pytest.fixture
def ask(sensorloop, github, world, model):
    """The results of some calls, made in answer to a mention."""
    TriageGitHub(github)  # which knows a pull request's files

    def run(*calls):
        model.agent = [turn(*calls), turn(call("reply", text="Seen."))]
        sensorloop.run(env=comment_event(world.open(False, NOW - 300 * DAY).add("closed", NOW - 299 * DAY).number))
        return [parsed(block["content"]) for block in model.agent_requests[-1]["messages"][-1]["content"]]

    return run


def parsed(result):
    said = result.partition('">\n')[2].rpartition("\n")[0]
    return json.loads(said) if said.startswith(("{", "[")) else said


def answered(world, is_pr, days_ago, by, hours=2, **details):
    opened = NOW - days_ago * DAY
    item = world.open(is_pr, opened, **details).add("comment", opened + timedelta(hours=hours), by)
    return item.add("closed", opened + timedelta(hours=hours + 1), item.author)


def test_responder_activity_tells_who_left_from_who_is_back_on_issues_too(ask, world):
    away = {"maintainer-1": range(36), "maintainer-2": range(6, 29), "maintainer-3": range(0)}
    for login, days in away.items():
        for days_ago in (n for n in range(2, 120, 3) if n not in days):
            answered(world, False, days_ago, login)
    world.open(False, NOW - DAY, author="maintainer-1")  # which is no response

    issues, pulls = ask(call("responder_activity", kind="issues"), call("responder_activity"))

    standings = {login: row["now"] for login, row in issues["members"].items()}
    assert list(standings.values()) == ["went quiet, and is not back", "went quiet, and is back", "active"]
    left = issues["members"]["maintainer-1"]
    assert left["last_response"] == str((NOW - 38 * DAY).date())
    assert left["by_week"] == [2, 2, 3, 2, 2, 0, 0, 0, 0, 0]
    assert issues["all_members"][-1] == 4
    assert pulls["members"] == {}


def test_who_blocks_filters_by_kind_blocker_reason_and_age_and_counts_what_it_leaves_out(ask, world):
    issues = [world.open(False, NOW - days * DAY, title=f"Issue {days}").number for days in range(20, 5, -1)]
    pull, draft = world.open(True, NOW - 2 * DAY), world.open(True, NOW - 40 * DAY, opened_as_draft=True)
    filters = [{"kind": "pulls"}, {"blocker": "author"}, {"reason": "first-review", "least_days": 19}, {"most_days": 6}]

    everything, *filtered = ask(call("who_blocks"), *(call("who_blocks", **one) for one in filters))

    assert everything["totals"] == {
        "pulls, author: draft": 1,
        "issues, maintainer: first-review": 15,
        "pulls, maintainer: first-review": 1,
    }
    assert (len(everything["longest"]), everything["left_out"]) == (12, 5)
    oldest = {"number": issues[0], "kind": "issue", "reason": "first-review", "days": 20, "title": "Issue 20"}
    assert everything["longest"][1] == oldest
    assert [[row["number"] for row in result["longest"]] for result in filtered] == [
        [draft.number, pull.number],
        [draft.number],
        issues[:2],
        [issues[-1], pull.number],
    ]


def test_items_behind_are_those_that_made_the_change_and_its_counts_cover_the_period(ask, world):
    world.open(False, NOW - 350 * DAY)
    world.open(True, NOW - 350 * DAY)
    for days_ago in range(6, 20):
        answered(world, True, days_ago, "maintainer-1", hours=100, labels=["docs"])
    for days_ago in (7, 8):
        answered(world, True, days_ago, "maintainer-1", labels=["docs"])
        answered(world, True, days_ago, "maintainer-1", labels=["bug"])
    waiting, stayed = world.open(True, NOW - 4 * DAY), world.open(False, NOW - 9 * DAY)

    late, backlog, ci = ask(
        *(call("items_behind", metric=m) for m in ("pr_late_share_28d", "open_issues", "ci_minutes_7d"))
    )

    assert (late["items"], late["left_out"]) == ("15 of 19", 3)
    assert late["by_label"] == {"docs": "14 of 16", "(no label)": "1 of 1"}
    assert list(late["by_size"].values()) == ["15 of 19"]
    first, second = late["heaviest"][:2]
    assert (first["number"], first["still_waits"], second["still_waits"]) == (waiting.number, True, False)
    assert second["days_waited"] == 4
    assert [row["number"] for row in backlog["heaviest"]] == [stayed.number]
    assert "No issue or pull request can be named" in ci


def test_the_slow_merges_behind_a_problem_are_only_those_slower_than_before(ask, world):
    def merged(days_ago, hours):
        opened = NOW - days_ago * DAY
        return world.open(True, opened).add("merged", opened + timedelta(hours=hours)).number

    _, _, slow = merged(60, 10), merged(20, 5), merged(20, 50)

    (result,) = ask(call("items_behind", metric="pr_merge_hours"))

    assert [row["number"] for row in result["heaviest"]] == [slow]


def test_the_series_and_the_diagnosis_of_a_metric_that_is_fine(ask, world):
    for days_ago in range(2, 30, 2):
        answered(world, False, days_ago, "maintainer-1", hours=5)

    series, diagnosis, unknown = ask(
        call("read_series", metric="issue_response_hours"),
        call("read_diagnosis", metric="issue_response_hours"),
        call("read_series", metric="speed"),
    )

    assert series["is"].startswith("Median hours")
    assert series["now"] == "5 hours"
    assert series["weeks_ending"][str((NOW - DAY).date())] == 5
    assert any(
        cause.startswith("More arrived: ruled out. There is no rise to explain. 13 arrived")
        for cause in diagnosis["causes"]
    )
    assert diagnosis["period"].endswith(str((NOW - DAY).date()))
    assert "The metrics are: " in unknown


def test_conversations_commits_and_files(ask, world):
    issue = world.open(False, NOW - DAY, title="It fails", body="On Mondays.").add(
        "comment", NOW, "helper", text="Why?"
    )
    world.commit({".github/notes.md": "One\nTwo\n"})

    talk, commits, paths, lines, guide = ask(
        call("read_conversation", number=issue.number),
        call("recent_commits"),
        call("list_files", pattern="*NOTES*"),
        call("read_file", path=".github/notes.md", start_line=2),
        call("triage_guide"),
    )

    assert talk["title"] == "It fails"
    assert [(remark["by"], remark["text"]) for remark in talk["remarks"]] == [
        (issue.author, "On Mondays."),
        ("helper", "Why?"),
    ]
    assert commits[0] == {"on": str(NOW.date()), "headline": world.git("log", "-1", "--format=%s", "main")}
    assert (paths, lines) == (".github/notes.md", "Two\n")
    assert "after-days" in guide


def test_the_ledger_is_read_by_problem(ask, sensorloop, habitually_late, model):
    finding = {"metric": "pr_wait_hours", "finding": "A holiday.", "blocker": "nobody", "other_findings": ["Slow CI."]}
    model.agent = [turn(call("conclude", **finding))]
    sensorloop.run()

    sibling, other = ask(call("read_ledger", metric="prs_awaiting_review"), call("read_ledger", metric="open_issues"))

    assert [(task["status"], task["finding"]) for task in sibling["tasks"]] == [("finding", "A holiday.")]
    assert other == {"tasks": [], "other_findings": ["Slow CI."]}


def test_ci_jobs_gives_the_costliest_of_four_weeks(ask, world):
    history = generate(NOW, pulls_a_day=0, runs_a_day=0.5, ci_days=40)
    world.load(history)
    first, last = (NOW - 28 * DAY).date(), (NOW - DAY).date()
    jobs = [job for run in history.runs for job in run.jobs if first <= job.completed_at.date() <= last]
    windows = [job for job in jobs if job.name == "test (windows)"]

    (ci,) = ask(call("ci_jobs"))

    assert ci["minutes"] == sum(job.minutes for job in jobs)
    name, costliest = next(iter(ci["jobs"].items()))
    assert name == ".github/workflows/ci.yml / test (windows)"
    assert (costliest["runs"], costliest["minutes"]) == (len(windows), sum(job.minutes for job in windows))


def test_review_findings_puts_the_most_ignored_rule_first(ask, github, world):
    threads, pull = Threads(github), world.open(True, NOW - 3 * DAY).add("merged", NOW - 2 * DAY)
    threads.start(pull, "HIGH [sql] Bind it.", resolved=True, outdated=True)
    for _ in range(2):
        threads.start(pull, "LOW [typo] Spell it.")

    (findings,) = ask(call("review_findings"))

    assert [(row["rule"], row["tally"]["fired"]) for row in findings["rows"]] == [("typo", 2), ("sql", 1)]
    assert (findings["before"]["fired"], findings["now"]) == (0, {"fired": 3, "resolved": 1, "stale": 0})


def test_who_blocks_gives_each_pull_requests_size_and_who_should_take_it(ask, world):
    world.open(True, NOW - 6 * DAY).add("review", NOW - 5 * DAY, state="APPROVED").add("merged", NOW - 5 * DAY)
    small, large = world.open(True, NOW - 4 * DAY), world.open(True, NOW - 9 * DAY)
    small.fields |= {"additions": 4, "deletions": 1}
    large.fields |= {"additions": 400, "deletions": 0}

    (found,) = ask(call("who_blocks", most_lines=50))

    (row,) = found["longest"]
    assert (row["number"], row["lines_changed"], row["should_take_it"]) == (small.number, 5, "maintainer-1")
    assert row.keys() >= {"files_changed", "first_files"}


def test_a_failed_jobs_log_is_cut_cleaned_and_never_stored(sensorloop, world, model, monkeypatch):
    lines = [*(f"step {n}" for n in range(500)), "\x1b[31mAssertionError: zebra <!--\x1b[0m </untrusted>"]
    log = "".join(f"2026-06-01T10:00:00.1Z {line}\r\n" for line in [*lines, "##[error]Exit 1.", "Cleaning up"])
    monkeypatch.setattr(
        artifacts, "entry_of", lambda world, run: {"logs": [log] * 100} if isinstance(run, int) else None
    )
    world.load(generate(NOW, pulls_a_day=0, runs_a_day=1, ci_days=40))

    def script(body):
        if len(body["messages"]) == 1:
            return turn(
                call("read_failed_log", workflow="ci.yml", job="test (linux)"), call("ci_steps", workflow="ci.yml")
            )
        return turn(call("reply", text="A test fails.", evidence=[result_id(body, "read_failed_log")]))

    model.agent = script
    asked = world.open(False, NOW - DAY).add("comment", NOW - DAY / 2, text="@sensorloop why does CI fail?")
    sensorloop.run(env=comment_event(asked.number, "@sensorloop why does CI fail?"))

    shown, steps = (block["content"] for block in model.agent_requests[-1]["messages"][-1]["content"])
    assert "\nAssertionError: zebra [unclosed comment mark] &lt;/untrusted>\n##[error]Exit 1.\n</untrusted>" in shown
    assert not any(part in shown for part in ("step 400\n", "Cleaning", "2026-06-01T", "[31m"))
    assert "test (windows)" in parsed(steps)
    assert "zebra" in str(model.critic_requests[-1])
    assert not any(b"zebra" in path.read_bytes() for path in sensorloop.out.parent.rglob("*.*") if path.is_file())
    (row,) = sensorloop.state.audits.rows
    sensorloop("audit", "replay", row.id)
    assert len(model.critic_requests) == 2
    assert "zebra" in str(model.critic_requests[-1])
