"""Run by `make test-browser`, which installs what browser.js needs."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from sensorloop.changes.tasks import Status
from sensorloop.report.org import chat, pages
from sensorloop.report.org.digest import digest_of
from sensorloop.report.taking import step_for
from tests.org.builders import (
    EDIT,
    MARKUP,
    counted,
    issue,
    offer,
    organisation,
    overdue,
    reviews,
    state,
    task,
    troubled,
)

pytestmark = pytest.mark.browser

HERE = Path(__file__).parent
PAGES = {
    "dashboard": lambda: pages.dashboard(troubled(), "inbox.html"),
    "inbox": lambda: pages.inbox(troubled(), "index.html"),
    "lone": lambda: pages.dashboard(organisation(state(title=MARKUP, reviews=reviews((MARKUP, 3, 1, 0))))),
}
SCREENS = [(1280, "light"), (880, "dark"), (320, "light")]
VIEWS = {f"{page}-{width}-{scheme}": (page, width, scheme) for page in PAGES for width, scheme in SCREENS}
VIEWS |= {f"{view}-320-dark": (f"inbox#{view}", 320, "dark") for view in ("repositories", "reviewers")}
WIDTHS = (1280, 320)


def company():
    """The last of four suggestions is folded away."""
    earlier = [
        task(20, Status.DECLINED, title="Remind authors"),
        task(30, Status.WITHDRAWN, pull=None, title="Cache the install", reason="It is no longer needed."),
        task(90, Status.WATCHING, title="Cancel superseded runs"),
    ]
    queue = [*overdue(14), *(issue(number, 400) for number in range(100, 130))]
    return organisation(
        state("acme/api", 0, [*earlier, offer()], waiting=queue, overdue_counts=counted(5, 5, 6, 9, 14, backlog=30)),
        state("acme/old", tasks=[offer()], waiting=overdue(324, days=900)),
        state("acme/web", tasks=[offer()], waiting=overdue(1)),
        state("acme/calm", tasks=[offer(title="Bound the hung job", patch=EDIT)]),
    )


@pytest.fixture(scope="module")
def seen(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pages")
    for name, build in PAGES.items():
        pages.write(folder / f"{name}.html", build())
    jobs = {
        view: {
            "file": f"{folder / page.split('#')[0]}.html",
            "hash": "".join(page.partition("#")[1:]),
            "width": width,
            "scheme": scheme,
        }
        for view, (page, width, scheme) in VIEWS.items()
    }
    jobs["tour"] = {"file": str(folder / "dashboard.html"), "links": ["5", "By person", "By next step"]}
    pages.write(folder / "company.html", pages.dashboard(company()))
    asked = {"file": str(folder / "company.html"), "change": "Bound the hung job"}
    jobs |= {f"questions-{width}": asked | {"width": width} for width in WIDTHS}
    card = chat.adaptive_card(digest_of(troubled(), "https://example.com/dashboard"))
    jobs |= {"card": {"card": card}, "broken card": {"card": card | {"body": [{"type": "RichText"}]}}}
    order = json.dumps({"executable": shutil.which(os.environ.get("CHROMIUM", "chromium")), "jobs": jobs})
    env = os.environ | {"NODE_PATH": str(HERE.parents[1] / ".tools/browser/node_modules")}
    return json.loads(subprocess.check_output(["node", HERE / "browser.js"], input=order, env=env, text=True))


@pytest.mark.parametrize("view", VIEWS)
class TestPage:
    def test_it_fetches_nothing_and_markup_stays_text(self, seen, view):
        assert (len(seen[view]["requests"]), seen[view]["problems"]) == (1, [])
        assert not {"script", "img", "iframe"} & set(seen[view]["tags"])
        assert MARKUP in seen[view]["text"]

    def test_it_fits_the_screen_in_the_readers_colours(self, seen, view):
        assert seen[view]["overflow"] <= 0
        assert seen[view]["cutOff"] == []
        assert seen[view]["firstRow"] < 568 or "#" in VIEWS[view][0]  # the smallest phone's first screen
        assert (max(seen[view]["background"]) < 128) == view.endswith("dark")

    def test_the_keyboard_opens_everything_and_shows_where_it_is(self, seen, view):
        assert seen[view]["stops"][0]["text"] == ("By next step" if "#" in VIEWS[view][0] else "Skip to the content")
        assert [stop for stop in seen[view]["stops"] if stop["outline"] == "none"] == []
        assert (seen[view]["folded"], seen[view]["deadLinks"]) == (0, [])

    def test_axe_finds_no_barrier(self, seen, view):
        assert seen[view]["violations"] == []


def test_the_keyboard_goes_from_a_count_to_its_items_and_through_the_views(seen):
    marks = ("Requested changes", "Nobody is named", "Start here")

    assert [[mark for mark in marks if mark in text] for text in seen["tour"]] == [[mark] for mark in marks]


@pytest.mark.parametrize("width", WIDTHS)
class TestQuestions:
    def test_the_first_screen_says_since_when_and_whether_it_is_growing(self, seen, width):
        assert seen[f"questions-{width}"]["first"].startswith(
            "acme/api is worst off 14 overdue Growing Up from 5 on 18 May; usually 5. The oldest has waited since "
            "6 June. Backlog of 30, the same as on 18 May; half have waited since May 2025."
        )

    def test_one_click_leads_to_what_to_change_and_its_command_copies_whole(self, seen, width):
        found = seen[f"questions-{width}"]

        for words in ("Bound the hung job", "requests the review again", "are dropped", "8 of 12", "Paste one command"):
            assert words in found["offer"]
        assert found["copied"].rstrip("\n") == step_for(EDIT, "", "").command

    def test_earlier_changes_are_named_with_what_became_of_them(self, seen, width):
        assert re.search(
            "(?s)Cancel superseded runs.*until 4 July.*Cache the install.*no longer needed.*Remind authors.*27 March",
            seen[f"questions-{width}"]["earlier"],
        )


def test_the_adaptive_cards_parser_accepts_the_card_and_shows_markup_as_text(seen):
    assert seen["broken card"]["faults"]
    assert (seen["card"]["faults"], seen["card"]["images"]) == ([], 0)
    assert MARKUP in seen["card"]["text"].replace("\u200b", "")
