"""Reads review bots' threads on finished pull requests. Where no bot has reviewed, it asks for nothing."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta

from sensorloop.activity.cache import Cache, PullThreads
from sensorloop.activity.days import start_of
from sensorloop.activity.findings import BotFinding, ReviewBots, tag_of
from sensorloop.activity.items import Item
from sensorloop.github.client import GitHub, present
from sensorloop.github.items import ItemReader
from sensorloop.github.limits import PageSize
from sensorloop.github.parsing import login_of
from sensorloop.github.partial import withheld
from sensorloop.text import Json

# Resolving leaves no trace on a pull request, so its threads are polled for this long after it finished.
POLLED_FOR = timedelta(days=29)
_PULLS_A_QUERY = 25  # with 20 threads each, that costs 5 points


class PullReader(ItemReader):
    """Also notes what it takes to find a pull request's threads."""

    def __init__(self, github: GitHub, cache: Cache, horizon: datetime, reached: Callable[[datetime], None]) -> None:
        super().__init__(github, cache.pulls, True, horizon, reached)
        self._threads = cache.threads

    def forget_old(self) -> None:
        super().forget_old()
        self._threads.pulls = {n: known for n, known in self._threads.pulls.items() if n in self.cache.items}

    def _keep_all(self, nodes: list[Json]) -> None:
        for node in nodes:
            if threads := node["reviewThreads"]:
                known = self._threads.pulls.setdefault(node["number"], PullThreads(node["id"]))
                openings = (comment for thread in present(threads) for comment in present(thread["comments"]))
                known.count = threads["totalCount"]
                known.first_by = next((login_of(opening["author"]) for opening in openings), "")
        super()._keep_all(nodes)


class ThreadReader:
    def __init__(self, github: GitHub, cache: Cache, progress: Callable[[float], None]) -> None:
        self._github, self._cache, self._progress, self._now = github, cache, progress, github.now
        self.bots = ReviewBots(github.settings.review_bots)
        if cache.threads.bots != self.bots.named:
            cache.threads.bots = self.bots.named
            for known in cache.threads.pulls.values():
                known.read_at, known.findings = None, ()

    @property
    def findings(self) -> dict[int, tuple[BotFinding, ...]]:
        return {number: known.findings for number, known in self._cache.threads.pulls.items() if known.findings}

    def read(self) -> None:
        self._poll([known for _, known in self._unpolled()])
        # The first finding shows that a bot is at work, which makes more pull requests worth a look.
        while unread := [known for _, known in self._unread()]:
            self._read(unread)

    def newest_missing(self) -> datetime | None:
        """When the latest pull request finished whose threads are not up to date."""
        return max((finished for finished, _ in (*self._unread(), *self._unpolled())), default=None)

    def _finished(self) -> list[tuple[datetime, Item, PullThreads]]:
        """By the end of yesterday, the latest first."""
        today, threads, items = start_of(self._now.date()), self._cache.threads.pulls, self._cache.pulls.items
        with_threads = (items[n] for n, known in threads.items() if (known.count or known.findings) and n in items)
        pulls = ((pull.closed_at, pull) for pull in with_threads)
        found = [(at, pull, threads[pull.number]) for at, pull in pulls if at and at < today]
        return sorted(found, key=lambda entry: entry[0], reverse=True)

    def _unread(self) -> Iterator[tuple[datetime, PullThreads]]:
        """Of a pull request's threads only the first one's author is known, so a bot's review stands for the rest."""
        pulls = [(finished, pull, known, self._bot_reviews(pull)) for finished, pull, known in self._finished()]
        is_at_work = any(known.findings for _, _, known, _ in pulls)
        omits_reviews = any(known.findings and not reviews for _, _, known, reviews in pulls)
        for finished, pull, known, reviews in pulls:
            # An app that only ever approves is no review bot.
            is_suspected = omits_reviews or (reviews if is_at_work else reviews - {"APPROVED", "DISMISSED"})
            is_changed = known.read_at is None or known.read_at < min(pull.updated_at, self._now)
            if is_changed and (known.findings or known.first_by in self.bots or (known.count > 1 and is_suspected)):
                yield finished, known

    def _bot_reviews(self, pull: Item) -> set[str]:
        return {event.review_state for event in pull.events if event.kind == "review" and event.actor in self.bots}

    def _unpolled(self) -> Iterator[tuple[datetime, PullThreads]]:
        for finished, pull, known in self._finished():
            due = min(finished + POLLED_FOR, self._now)
            if known.findings and known.read_at and pull.updated_at <= known.read_at < due:
                yield finished, known

    def _poll(self, pulls: list[PullThreads]) -> None:
        ids = [finding.id for known in pulls for finding in known.findings]
        answers = self._github.nodes("ThreadStates", ids, PageSize(100))
        for known in pulls:
            known.findings = tuple(
                finding
                if withheld(node)
                else finding._replace(is_resolved=node["isResolved"], is_outdated=node["isOutdated"])
                for finding, (_, node) in zip(known.findings, answers, strict=False)
                if node
            )
            known.read_at = self._now

    def _read(self, pulls: list[PullThreads]) -> None:
        answers = self._github.nodes("ThreadsOfPulls", [known.id for known in pulls], PageSize(_PULLS_A_QUERY))
        for done, (known, (_, node)) in enumerate(zip(pulls, answers, strict=True), 1):
            threads = self._github.whole(node | {"id": known.id}, "reviewThreads", "MoreThreadsOfPull") if node else ()
            known.findings, known.read_at = tuple(filter(None, map(self._finding, threads))), self._now
            self._progress(done / len(pulls))

    def _finding(self, thread: Json) -> BotFinding | None:
        for opening in present(thread["comments"]):
            if (author := login_of(opening["author"])) in self.bots:
                tag = tag_of(opening["body"])
                return BotFinding(thread["id"], author, *tag, thread["isResolved"], thread["isOutdated"])
        return None


@dataclass(frozen=True)
class LineComment:
    author: str
    path: str
    lines: range  # empty for a comment on the whole file, or on lines that have since changed
    body: str


def line_comments(github: GitHub, number: int) -> list[LineComment]:
    """The first comment of each review thread."""
    threads = github.each("SeededPullThreads", "repository.pullRequest.reviewThreads", PageSize(100), number=number)
    return [
        LineComment(
            login_of(comment["author"]), thread["path"], _lines(thread["startLine"], thread["line"]), comment["body"]
        )
        for thread in threads
        for comment in present(thread["comments"])
    ]


def _lines(first: int | None, last: int | None) -> range:
    return range(min(first or last, last), last + 1) if last else range(0)
