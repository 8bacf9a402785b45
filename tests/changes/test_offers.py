"""An offer's life, through real git: how long it stays, how it is known once taken, and when it gets no result."""

from dataclasses import replace
from types import SimpleNamespace

import pytest

from sensorloop.activity.items import Request
from sensorloop.changes.ledger import Ledger
from sensorloop.changes.ready import Reach, ReadyChange
from sensorloop.changes.suggestion import kept_offer, with_suggestion
from sensorloop.changes.tasks import Status
from sensorloop.changes.tracker import follow_changes
from sensorloop.git import GitError, Objects
from sensorloop.github.client import GitHub
from sensorloop.github.repository import GitHubRepository
from sensorloop.repository import Collected
from sensorloop.settings import Settings
from sensorloop.trends.reread import Reread
from tests.builders import activity, at, day, item, task
from tests.fakes.http import Response
from tests.fakes.world import BOT, FILES

CI, RULES, RUNNER = ".github/workflows/ci.yml", ".github/triage.yml", ".github/workflows/triage.yml"
RULE = "rules:\n  - name: ask\n    kind: pulls\n    blocker: maintainer\n    do: route\n    pool: [ann, bo]\n"
RUNS = "on: {schedule: [{cron: 0 6 * * *}]}\njobs:\n  triage:\n    steps:\n      - uses: acme/sensorloop/triage@v1\n"
BOUNDED = FILES[CI].replace("    steps", "    timeout-minutes: 20\n    steps")
CANCELS = FILES[CI] + "concurrency:\n  group: ours\n  cancel-in-progress: true\n"
FIRST_DAY = 110  # after the repository's first commit


def ready(name, files, rank=1):
    side, reach = "maintainer" if RULES in files else "system", Reach(9, 10, "late items")
    return ReadyChange(name, "wait", side, name, "It helps.", "Undo it.", files, reach, "A cause.", "wait", rank)


ASK, BOUND, CANCEL = (
    ready("ask", {RULES: RULE, RUNNER: RUNS}),
    ready("bound", {CI: BOUNDED}),
    ready("cancel", {CI: CANCELS}),
)


class Days:
    """The two steps of a run that move an offer on."""

    def __init__(self, world):
        self.world, self.number, self.ledger = world, FIRST_DAY, Ledger()
        self.outcomes, self.acts, self.is_read = {28: "improved"}, True, True

    def __call__(self, days=1, *remedies, commit=None, **settings):
        """Commits, runs so many days later, and returns each task's status."""
        if commit:
            self.world.commit(commit)
        self.number += days
        self.world.now = now = at(24 * self.number)
        asked = item(requests=(Request(now, BOT, "ann"),) * self.acts)
        collected, given = Collected(activity(asked, now=24 * self.number), []), Settings(**settings)
        standing = {"wait": SimpleNamespace(is_current=self.is_read, is_muted=False)}
        with Objects.temporary() as objects:
            repository = GitHubRepository(GitHub(given), objects)
            ledger, self.gaps = follow_changes(self.ledger, collected, standing, self.reread, [], repository, given)
            ledger = with_suggestion(ledger, remedies, repository, given, now, standing)
        ledger.trim(now.date())
        self.ledger = Ledger.model_validate_json(ledger.model_dump_json())
        return [str(task.status) for task in self.ledger.tasks]

    def reread(self, metric, merged_on, days):
        return Reread(self.outcomes[days], 9, 4, days=days)


@pytest.fixture
def later(world):
    return Days(world)


def test_an_offer_stays_for_14_days_and_rests_once_it_is_not_needed(later):
    urgent = replace(CANCEL, rank=0)

    assert later(0, BOUND, ASK) == later(13, urgent) == ["handed over"]
    assert (later.ledger.tasks[0].remedy, later.ledger.tasks[0].why) == ("bound", "A cause.")
    assert later(4) == later(27, BOUND) == ["withdrawn"]
    assert later(1, BOUND) == later(20, ASK, BOUND) == ["withdrawn", "handed over"]
    assert later(7, urgent, BOUND) == ["withdrawn", "withdrawn", "handed over"]
    assert later(1, commit=BOUND.files) == ["withdrawn", "under watch", "withdrawn"]


def test_a_kept_offer_needs_no_replay_until_it_is_due_or_stops_fitting(later, world):
    def is_kept(days):
        with Objects.temporary() as objects:
            return bool(kept_offer(later.ledger, GitHubRepository(GitHub(Settings()), objects), day(FIRST_DAY + days)))

    later(0, BOUND)
    assert (is_kept(13), is_kept(14)) == (True, False)
    later(14, BOUND)
    assert (is_kept(20), is_kept(21)) == (True, False)
    world.commit({CI: None})
    assert not is_kept(20)


def test_a_patch_that_no_longer_fits_is_made_again_or_withdrawn(later):
    later(0, BOUND)
    moved = {CI: FILES[CI].replace("ubuntu-latest", "macos-latest")}

    assert later(1, ready("bound", {CI: BOUNDED.replace("ubuntu", "macos")}), commit=moved) == ["handed over"]
    assert "macos" in later.ledger.tasks[0].patch
    assert later(1, commit={CI: FILES[CI]}) == ["withdrawn"]


def test_neither_one_odd_day_nor_an_unread_source_withdraws_it(later):
    later(0, BOUND)

    assert later(20, BOUND) == later(7) == ["handed over"]
    later.is_read = False
    assert later(20) == ["handed over"]


def test_with_a_model_an_offer_stays_until_the_agent_takes_it_up_and_no_other_is_made(later):
    model = {"anthropic_api_key": "a-key-for-a-test"}
    later(0, BOUND)

    assert later(20, BOUND, **model) == ["handed over"]
    later.ledger.add(task(Status.UNPUBLISHED, later.number + 1, remedy="bound"))
    assert later(1, ASK, BOUND, **model) == ["withdrawn", "unpublished"]


def test_an_offer_of_an_older_version_has_no_14_days(later):
    later(0, ASK)
    later.ledger.tasks[0].kept_until = None

    assert later(1) == ["withdrawn"]
    later.ledger.tasks[0].patch, later.ledger.tasks[0].marks = "", []
    assert later(1, commit=ASK.files) == ["under watch"]


@pytest.mark.parametrize(("days", "status"), [(88, "under watch"), (91, "withdrawn")])
def test_it_is_followed_for_90_days_after_it_lapses(later, days, status):
    later(0, BOUND)

    assert later(1, mute_metrics="wait") == later(days) == ["withdrawn"]
    assert later(1, commit=BOUND.files) == [status]


@pytest.mark.parametrize(
    ("remedy", "files", "status"),
    [
        (ASK, {RULES: RULE.replace("ann", "cy"), RUNNER: RUNS.replace("v1", "v2")}, "under watch"),
        (ASK, {RULES: RULE.replace("ask", "ours"), CI: RUNS}, "under watch"),
        (ASK, {RULES: RULE}, "not running"),
        (ASK, {RULES: RULE, RUNNER: RUNS + "        with: {dry-run: true}\n"}, "not running"),
        (ASK, {RULES: RULE.replace("\n  ", "\n#  "), RUNNER: RUNS}, "withdrawn"),
        (BOUND, {CI: "# Ours\n" + FILES[CI] + "    timeout-minutes: 45\n"}, "under watch"),
        (BOUND, {CI: BOUNDED.replace("    timeout", "    # timeout")}, "withdrawn"),
        (BOUND, {CI: FILES[CI] + "  other:\n    timeout-minutes: 20\n"}, "handed over"),
        (CANCEL, {CI: FILES[CI] + "    concurrency: {group: mine, cancel-in-progress: true}\n"}, "under watch"),
        (CANCEL, {CI: CANCELS.replace("true", "false")}, "withdrawn"),
    ],
)
def test_a_change_is_known_however_it_was_adapted(later, remedy, files, status):
    later(0, remedy)

    assert later(1, commit=files) == [status]


@pytest.mark.parametrize(
    ("remedy", "files", "status"),
    [
        (ASK, {RULES: None}, "reverted"),
        (ASK, {RULES: RULE.replace("\n  ", "\n#  ")}, "reverted"),
        (ASK, {RULES: RULE.replace("route", "rout")}, "not running"),
        (ASK, {RUNNER: None}, "not running"),
        (BOUND, {CI: None}, "reverted"),
        (BOUND, {CI: FILES[CI].replace("ubuntu", "macos")}, "reverted"),
        (BOUND, {CI: BOUNDED.replace("20", "30")}, "improved"),
        (ready("value", {CI: FILES[CI].replace("make", "make -j")}), {CI: None}, "reverted"),
        (
            ready("value", {CI: FILES[CI].replace("make", "make -j")}),
            {CI: FILES[CI].replace("make", "make -j4")},
            "improved",
        ),
    ],
)
def test_only_what_is_still_at_work_gets_a_result(later, remedy, files, status):
    later(0, remedy)

    assert later(1, commit=remedy.files) == ["under watch"]
    assert later(29, commit=files) == [status]


def test_the_watch_begins_when_the_rule_does(later):
    later(0, ASK)
    later.acts = False

    assert later(1, commit={RULES: RULE}) == ["not running"]
    assert later(9, commit={RUNNER: RUNS}) == later(28) == ["under watch"]
    assert later(1) == later(1) == ["not running"]
    later.acts = True
    assert later(1) == ["under watch"]
    assert later.ledger.tasks[0].merged_on == day(later.number)


@pytest.mark.parametrize(("days", "status"), [(1, "reverted"), (40, "improved")])
def test_what_was_taken_out_is_not_offered_again_for_90_days(later, days, status):
    later(0, BOUND)
    later(days, commit=BOUND.files)

    assert later(1, BOUND, commit={CI: FILES[CI]}) == later(89, replace(BOUND, name="alias")) == [status]
    assert later(1, BOUND) == [status, "handed over"]


@pytest.mark.parametrize(
    ("second", "files", "status"),
    [("improved", None, "improved"), ("not_improved", None, "inconclusive"), ("improved", {CI: None}, "inconclusive")],
)
def test_an_inconclusive_change_is_read_once_more_at_13_weeks(later, second, files, status):
    later.outcomes = {28: "inconclusive", 91: second}
    later(0, BOUND)

    assert later(91, commit=BOUND.files) == ["inconclusive"]
    assert later(1, commit=files) == [status]
    later.outcomes[91] = "improved"
    assert later(1) == [status]


@pytest.fixture
def git_answers(github, monkeypatch):
    """The statuses that git's next requests get."""
    statuses, answer = [], github.answer
    monkeypatch.setattr("sensorloop.git._PAUSES", (0.01, 0.01))
    monkeypatch.setattr(
        github,
        "answer",
        lambda asked: Response(statuses.pop()) if statuses and "/info/" in asked.path else answer(asked),
    )
    return statuses


def test_a_failed_fetch_is_tried_again_and_loses_nothing(later, git_answers):
    later(0, BOUND)
    git_answers += [502] * 3

    assert later(20, commit=BOUND.files) == ["handed over"]
    assert "502" in later.gaps[0]
    assert "contents: read" not in later.gaps[0]
    git_answers += [502, 503]
    assert (later(1), later.gaps) == (["under watch"], [])
    git_answers += [502] * 9
    assert later(20) == ["under watch"]


def test_a_refused_fetch_names_the_permission(github, git_answers):
    git_answers += [403]

    with Objects.temporary() as objects, pytest.raises(GitError, match="contents: read"):
        GitHubRepository(GitHub(Settings()), objects).files()


@pytest.mark.parametrize(("files", "status"), [({}, "improved"), ({RULES: "rules: []\n"}, "not running")])
def test_the_agents_rule_is_known_though_it_was_reworked_before_any_run_saw_it(later, files, status):
    later(0, ASK)
    patch = later.ledger.tasks[0].patch
    later.ledger = Ledger(tasks=[task(Status.WATCHING, later.number, patch=patch, merged_on=day(later.number))])

    assert later(29, commit={RULES: RULE.replace("ann", "cy"), RUNNER: RUNS} | files) == [status]
