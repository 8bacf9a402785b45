import pytest

from sensorloop.triage.backlog import OWN_LABEL
from tests.fakes.world import BOT

LABEL = {"do": "label", "kind": "both", "label": "picked"}


@pytest.fixture
def scene(triage, hub):
    files = [{"path": f"src/{n}.py"} for n in range(120)]
    triage.unanswered(labels=["Bug"], fields={"files": [*files, {"path": "docs/guide/a.md"}]})
    triage.changes_requested(author="maintainer-2", labels=["bug", "later"])
    triage.unanswered(2, False, author="private-member")
    triage.unanswered(400, False, author="renovate[bot]")
    pending = {"createdAt": triage.ago(5), "conclusion": None, "app": {"slug": "github-actions"}}
    triage.unanswered(fields={"commit": {"checkSuites": [pending]}}).add("comment", triage.ago(2))
    hub.roles["private-member"] = "write"


@pytest.mark.parametrize(
    ("selectors", "numbers"),
    [
        ({"kind": "issues"}, {3, 4}),
        ({"labels": ["BUG", "other"], "without-labels": ["later"]}, {1}),
        ({"kind": "pulls", "paths": ["./docs/"]}, {1}),
        ({"author": "member"}, {2, 3}),
        ({"author": "outsider"}, {1, 5}),
        ({"blocker": "maintainer", "after-days": 3}, {1}),
        ({"blocker": "author", "reasons": ["changes-requested"]}, {2}),
        ({"blocker": "system"}, {5}),
        ({"blocker": "dormant", "author": "bot"}, {4}),
    ],
)
def test_what_a_rule_selects(selectors, numbers, triage, scene):
    triage.rules(LABEL | selectors)

    assert set(triage()) - {"POST labels"} == {f"POST issues/{number}/labels" for number in numbers}


def test_a_label_for_a_wait_comes_off_with_it_unless_a_person_put_it_on(triage, hub, world):
    triage.rules(LABEL | {"blocker": "maintainer"}, LABEL | {"label": "bug-seen", "labels": ["bug"]})
    ours, theirs = triage.unanswered(labels=["bug"]), triage.unanswered()
    triage()
    hub.unlabel(theirs, "picked")
    hub.label(theirs, "picked")
    for pull in (ours, theirs):
        pull.add("review", world.now, state="CHANGES_REQUESTED")
    ours.labels.remove("bug")
    triage()

    assert (ours.labels, theirs.labels) == (["bug-seen"], ["picked"])


def test_a_label_that_a_person_removed_stays_off_however_long_the_timeline(triage, hub):
    triage.rules(LABEL)
    pull = triage.unanswered()
    for _ in range(60):
        hub.label(pull, "other")
        hub.unlabel(pull, "other")
    triage()
    hub.unlabel(pull, "picked")

    assert triage(days=1) == []


def test_a_label_that_the_runner_did_not_create_stays_on_until_it_is_handed_to_it(triage, hub):
    triage.rules(LABEL | {"blocker": "dormant", "label": "Stale"})
    hub.label(triage.unanswered(), "Stale", BOT)  # by another workflow, under the same account

    assert triage() == []
    assert OWN_LABEL in triage.output
    hub.descriptions["Stale"] = OWN_LABEL
    assert triage() == ["DELETE issues/1/labels/Stale"]
