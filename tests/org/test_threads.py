import gzip
from datetime import timedelta

import pytest

from sensorloop.activity.acted_on import Tally, reviews_of
from sensorloop.activity.cache import Cache
from sensorloop.github.client import GitHub
from sensorloop.github.collector import Collector
from sensorloop.github.status import read_overview
from sensorloop.metrics.scripts import built_in
from sensorloop.settings import Settings
from tests.fakes.org import LINTER, Threads
from tests.fakes.rest import refusal

DAY = timedelta(days=1)
METRIC = "findings_acted_on_7d"


@pytest.fixture
def threads(github):
    return Threads(github)


@pytest.fixture
def collect(github):
    """Each call is another run on the same cache."""
    cache = Cache()

    def run(**options):
        github.requests.clear()
        client = GitHub(Settings.load(**options))
        return Collector(client, read_overview(client), cache, lambda stage, share: None).collect()

    return run


def finished(world, days_ago, how="merged", **details):
    return world.open(True, world.now - (days_ago + 1) * DAY, **details).add(how, world.now - days_ago * DAY)


def asked_for_threads(github):
    names = (request.json["operationName"] for request in github.requests if request.path == "/graphql")
    return [name for name in names if "Thread" in name]


def counted(collected):
    return reviews_of(collected.activity, ["review-exempt"])


def test_counts_bots_threads_on_pull_requests_finished_in_four_weeks(world, threads, collect):
    merged, closed = finished(world, 1), finished(world, 28, "closed", author="dependabot[bot]")
    threads.start(merged, "HIGH [sql] Bind it.", resolved=True, outdated=True)
    threads.start(merged, "HIGH [sql] Bind it.", outdated=True)
    threads.start(merged, "HIGH [sql] A person's.", by="maintainer-2")
    threads.start(merged, by="ghost")
    threads.start(closed, "[no-print] Log it.", by="other[bot]")
    threads.start(closed, resolved=True)
    finished(world, 3, labels=["Review-Exempt"])
    threads.start(finished(world, 29), resolved=True)
    threads.start(finished(world, 0))
    threads.start(finished(world, 5, "closed").add("reopened", world.now - DAY))

    collected = collect()
    reviews = counted(collected)

    assert (reviews.tally, reviews.week, reviews.before) == (Tally(4, 2, 1), Tally(2, 1, 1), Tally(1, 1, 0))
    assert reviews.by_bot == {LINTER: Tally(3, 2, 1), "other[bot]": Tally(1, 0, 0)}
    assert reviews.by_severity == {"HIGH": Tally(2, 1, 1)}
    assert reviews.by_rule == {(LINTER, "sql"): Tally(2, 1, 1), ("other[bot]", "no-print"): Tally(1, 0, 0)}
    assert (reviews.untagged, reviews.rule_only) == (Tally(1, 1, 0), Tally(1, 0, 0))
    assert (reviews.pulls, reviews.with_findings, reviews.exempt) == (3, 2, 1)
    value, yesterday = built_in()[METRIC].value, collected.activity.yesterday
    assert [value(collected.activity, yesterday - back * DAY) for back in (0, 1, 28)] == [0.5, None, 1]


def test_without_a_review_bot_nothing_is_asked_or_shown(github, world, threads, collect):
    pull = finished(world, 2).add("review", world.now - 2 * DAY, "auto-approve[bot]", "APPROVED")
    for _ in range(2):
        threads.start(pull, by="maintainer-2")

    assert "threads" not in collect().activity.coverage
    assert asked_for_threads(github) == []


def test_a_bot_that_is_at_work_may_also_approve(world, threads, collect):
    threads.start(finished(world, 2))
    approved = finished(world, 3)
    threads.start(approved, by="maintainer-2")
    threads.start(approved, review="APPROVED")

    assert counted(collect()).tally.fired == 2


def test_threads_are_found_without_a_review_in_the_timeline(world, threads, collect):
    threads.start(finished(world, 2), review=None)
    behind_a_persons = finished(world, 3)
    for login in ("maintainer-2", LINTER):
        threads.start(behind_a_persons, by=login, review=None)

    assert counted(collect()).tally.fired == 2


def test_a_late_resolution_revises_the_recorded_days(world, threads, sensorloop):
    thread = threads.start(finished(world, 2))
    sensorloop.run()
    thread["isResolved"] = True
    world.now += DAY

    sensorloop.run()

    assert list(sensorloop.state.series[METRIC].values()) == [1, 1, 1]


def test_reads_every_thread_of_a_long_review(world, threads, collect):
    pull = finished(world, 2)
    for number in range(125):
        threads.start(pull, resolved=number >= 100)

    assert counted(collect()).tally == Tally(125, 25, 0)


def test_notices_what_leaves_no_trace_on_the_pull_request(github, world, threads, collect):
    pull = finished(world, 2)
    later, undone, deleted = threads.start(pull), threads.start(pull, resolved=True), threads.start(pull)
    threads.start(finished(world, 3), resolved=True)
    collect()
    later["isResolved"], undone["isResolved"], undone["isOutdated"] = True, False, True
    threads.delete(pull, deleted)
    world.now += DAY

    assert counted(collect()).tally == Tally(3, 2, 1)
    assert asked_for_threads(github) == ["ThreadStates"]


def test_polls_a_last_time_after_a_pause_and_then_stops(github, world, threads, collect):
    thread = threads.start(finished(world, 2))
    collect()
    thread["isResolved"] = True
    world.now += 40 * DAY
    assert counted(collect()).before == Tally(1, 1, 0)

    world.now += DAY
    collect()
    assert asked_for_threads(github) == []


def test_a_thread_started_after_the_merge_is_found(world, threads, collect):
    pull = finished(world, 2)
    threads.start(pull)
    collect()
    world.now += DAY
    threads.start(pull.add("review", world.now - DAY / 2, LINTER))

    assert counted(collect()).tally.fired == 2


def test_named_bots_replace_the_default_and_a_misspelt_one_is_pointed_out(world, threads, collect):
    pull = finished(world, 2)
    for login in (LINTER, "Review-Robot", "copilot-pull-request-reviewer[bot]"):
        threads.start(pull, by=login)
    collect()

    collected = collect(review_bots="@review-robot, Copilot, lintr")

    assert set(counted(collected).by_bot) == {"Review-Robot", "copilot-pull-request-reviewer[bot]"}
    assert [note for note in collected.notes if "review-bots" in note and "lintr" in note] == list(collected.notes)
    assert collected.notes


@pytest.mark.parametrize("runs_before", [0, 1])
def test_threads_that_cannot_be_read_are_a_gap_and_not_a_figure(github, world, threads, collect, runs_before):
    threads.start(finished(world, 1), resolved=True)
    for _ in range(runs_before):
        collect()
        world.now += DAY
    github.faults.append(lambda request, _: refusal(502, "Down") if b'Name":"Thread' in request.body else None)

    failed = collect()

    assert counted(failed) is None
    assert "Review threads are incomplete" in failed.activity.coverage["threads"].gap
    assert not failed.activity.coverage["pulls"].gap
    github.faults.clear()
    assert counted(collect()).tally == Tally(1, 1, 0)


def test_a_run_records_the_metric_and_keeps_no_text(world, threads, sensorloop):
    pull = finished(world, 1)
    for number in range(20):
        threads.start(pull, "LOW [<b>|x</b>] Private words.", resolved=number < 4)

    sensorloop.run()

    assert sensorloop.state.series[METRIC] == {world.now.date() - DAY: 0.2}
    assert "20% (4 of 20)" in sensorloop.summary
    assert r"rarely acted on: \<b\>\|x\</b\> (4 of 20)" in sensorloop.summary
    assert b"Private words" not in gzip.decompress((sensorloop.state_folder / "activity.json.gz").read_bytes())
