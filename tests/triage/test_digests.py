import re

import pytest
from cmarkgfm import github_flavored_markdown_to_html

from sensorloop.settings import Settings
from tests.fakes.world import BOT

DIGEST = {"do": "digest", "kind": "both", "blocker": "maintainer", "after-days": 7}


def digest_of(world):
    (issue,) = (thing for thing in world.visible(False) if thing.author == BOT)
    return issue


def test_one_issue_follows_the_list_and_is_not_itself_triaged(triage, world):
    triage.rules(DIGEST, {"do": "label", "kind": "issues", "author": "bot", "label": "seen"})
    assert triage() == []
    pull, issue = triage.unanswered(title="Newer"), triage.unanswered(20, False, title="Older")
    triage.changes_requested(title="Not ours to move")

    assert triage() == ["POST issues"]
    assert re.findall(r"\) \| ([\w ]+) \|", digest_of(world).body) == ["Older", "Newer"]
    assert triage(days=30) == []
    pull.add("merged", world.now)
    issue.add("comment", world.now)
    assert triage() == ["PATCH issues/4"]
    assert "Nothing is waiting." in digest_of(world).body


def test_a_closed_digest_stays_closed_until_a_person_reopens_it(triage, world):
    triage.rules(DIGEST)
    triage.unanswered()
    triage()
    digest_of(world).add("closed", world.now)
    triage.unanswered()

    assert triage() == []
    assert "reopen it to resume" in triage.output
    digest_of(world).add("reopened", world.now)
    assert triage() == ["PATCH issues/2"]


def test_titles_stay_text_and_the_longest_list_fits(triage, world):
    triage.rules(DIGEST)
    triage.unanswered(30, title="@someone | fixes #1 ![x](https://example.com/a) <img src=x> <!--")
    for _ in range(80):
        triage.unanswered(title="@" * 256)
    triage()

    body = digest_of(world).body
    html = github_flavored_markdown_to_html(body)
    assert not re.search(r"@\w|#\d|<img|example\.com/a\"", html)
    assert html.count("<td>") == 75 * 4
    assert "81 items" in body
    assert len(body) < 65_536


def test_on_github_com_its_links_leave_no_cross_reference():
    assert Settings(repo="acme/widget").quiet_links == "https://redirect.github.com/acme/widget/issues/"


DISTURBANCES = {
    "a line above": lambda issue, now: setattr(issue, "body", f"Rota: ann\n\n{issue.body}"),
    "a lock": lambda issue, now: issue.fields.update(locked=True),
    "a stale bot": lambda issue, now: issue.add("closed", now, "stale[bot]"),
}


@pytest.mark.parametrize("disturbance", DISTURBANCES)
def test_a_disturbed_digest_stays_the_one_and_is_kept_up(disturbance, triage, world):
    triage.rules(DIGEST)
    triage.unanswered()
    triage()
    DISTURBANCES[disturbance](digest_of(world), world.now)
    triage.unanswered(title="Later")

    assert triage() == ["PATCH issues/2"]
    assert "Later" in digest_of(world).body
    assert ("Rota: ann" in digest_of(world).body) == (disturbance == "a line above")
    assert not digest_of(world).closed_at(world.now)
    assert triage() == []
