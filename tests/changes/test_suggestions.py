"""With no model: from a history to a patch, its application and its re-read."""

import re
import subprocess
from datetime import timedelta

import pytest
import yaml

from sensorloop.cli.sample.history import generate
from tests.fakes.world import BOT, NOW, account

DAY, HOUR = timedelta(days=1), timedelta(hours=1)


def project(world, away, days=range(-100, 0)):
    """The main reviewer takes two pull requests in three. While they are away, those wait nine days."""
    for day in days:
        opened, is_mains = NOW + day * DAY, day % 3
        hours, by = (5, "maintainer-1") if is_mains else (5, f"maintainer-{2 + day % 2}")
        hours, by = (220, "maintainer-2") if is_mains and day in away else (hours, by)
        pull = world.open(True, opened, f"contributor-{day}")
        pull.add("review", opened + hours * HOUR, by, "APPROVED").add("merged", opened + (hours + 1) * HOUR, by)


def applied(sensorloop, world, tmp_path):
    """The files as the summary's own command leaves them."""
    subprocess.run(["git", "clone", "-q", world.folder, tmp_path / "c"], check=True)
    subprocess.run(
        ["sh", "-ec", re.search(r"(?s)```sh\n(.*?)\n```", sensorloop.summary)[1]], cwd=tmp_path / "c", check=True
    )
    names = subprocess.check_output(["git", "-C", tmp_path / "c", "diff", "--cached", "--name-only"], text=True)
    return {name: (tmp_path / "c" / name).read_text() for name in names.split()}


@pytest.fixture
def reviewer_left(sensorloop, world):
    project(world, away=range(-35, 3), days=range(-100, 40))
    sensorloop.run("--enable-prs")


def test_a_reviewer_who_left_leads_to_a_valid_rule(reviewer_left, sensorloop, world, tmp_path):
    files = applied(sensorloop, world, tmp_path)

    assert yaml.safe_load(files[".github/triage.yml"])["rules"][0]["name"] == "route-first-reviews"
    assert "sensorloop/triage@" in files[".github/workflows/sensorloop-triage.yml"]
    sensorloop("triage", "--check", tmp_path / "c/.github/triage.yml")
    assert "it would have acted on" in sensorloop.summary
    assert "maintainer-1" in sensorloop.state.ledger.tasks[0].why
    assert not (sensorloop.out / "proposal").exists()


def test_it_stays_on_offer_unchanged_until_it_is_muted(reviewer_left, sensorloop, world):
    (offer,) = sensorloop.state.ledger.tasks
    world.now += DAY
    sensorloop.run()
    assert [(task.id, task.patch) for task in sensorloop.state.ledger.tasks] == [(offer.id, offer.patch)]

    sensorloop.run("--mute-metrics", "pr_wait_hours,pr_merge_hours")
    assert [task.status for task in sensorloop.state.ledger.tasks] == ["withdrawn"]
    assert not (sensorloop.out / "handover").exists()


def test_once_applied_even_with_edits_it_is_judged_by_its_metric_and_its_requests(
    reviewer_left, sensorloop, world, tmp_path
):
    world.now += 2 * DAY
    world.commit({path: text.replace("OWNER", "acme") for path, text in applied(sensorloop, world, tmp_path).items()})
    sensorloop.run()
    assert "under watch until" in sensorloop.summary

    for pull in (pull for pull in world.things.values() if 3 <= (pull.created_at - NOW).days < 13):
        pull.happen("ReviewRequestedEvent", pull.created_at + 2 * HOUR, BOT, requestedReviewer=account("maintainer-2"))
    world.now += 33 * DAY
    sensorloop.run()

    assert sensorloop.state.ledger.tasks[0].reread.late_after.late == 0
    assert "It asked about 10 pull requests. 10 were answered" in sensorloop.summary


def test_a_lull_that_is_over_gets_no_patch(sensorloop, world):
    project(world, away=range(-40, -18), days=range(-200, 0))
    sensorloop.run()

    assert not (sensorloop.out / "handover").exists()


def test_superseded_runs_lead_to_a_workflow_patch_that_applies(sensorloop, world, tmp_path):
    path = ".github/workflows/ci.yml"
    world.commit(
        {path: "# Ours\non: pull_request\njobs:\n  test:\n    runs-on: ubuntu-latest\n    steps:\n      - run: make\n"}
    )
    world.runs = generate(NOW, pulls_a_day=0, runs_a_day=3, quick_fixes=0.7).runs
    sensorloop.run()

    text = applied(sensorloop, world, tmp_path)[path]
    assert text.startswith("# Ours\n")
    assert "cancel-in-progress" in text
    assert "it would have saved" in sensorloop.summary
