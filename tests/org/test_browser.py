"""Run by `make test-browser`, which installs what browser.js needs."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from sensorloop.report.org import chat, pages
from sensorloop.report.org.digest import digest_of
from tests.org.builders import MARKUP, organisation, reviews, state, troubled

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
    jobs["tour"] = {"file": str(folder / "dashboard.html"), "links": ["5", "By reviewer", "By next step"]}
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
    marks = ("Requested changes", "No person is asked", "Start here")

    assert [[mark for mark in marks if mark in text] for text in seen["tour"]] == [[mark] for mark in marks]


def test_the_adaptive_cards_parser_accepts_the_card_and_shows_markup_as_text(seen):
    assert seen["broken card"]["faults"]
    assert (seen["card"]["faults"], seen["card"]["images"]) == ([], 0)
    assert MARKUP in seen["card"]["text"].replace("\u200b", "")
