"""The agent's tools for reading the series, the breakdowns, the conversations and the ledger."""

from collections import Counter
from dataclasses import asdict, replace
from statistics import median
from typing import Annotated, Literal

from pydantic import Field

from sensorloop.activity.days import DAY, week_ends
from sensorloop.activity.history import Activity, Coverage, Items, Source
from sensorloop.agent.dossier import Dossier, describe, recall
from sensorloop.agent.toolbox import Tool, ToolError
from sensorloop.diagnosis import breakdowns
from sensorloop.diagnosis.breakdowns import Table
from sensorloop.measure.assessing import samples_behind
from sensorloop.measure.scripts import Script, built_in
from sensorloop.repository import Repository
from sensorloop.text import without_hidden
from sensorloop.trends.assessment import Assessment
from sensorloop.trends.windows import WINDOW, known, level, window

_MOST_ITEMS = 25
_LONGEST_REMARK = 500


class LookupTools:
    def __init__(self, dossier: Dossier, repository: Repository) -> None:
        self._dossier, self._repository, self._activity = dossier, repository, dossier.activity

    def tools(self) -> list[Tool]:
        return [
            *(self.read_series, self.reviewer_activity, self.arrivals_and_answers, self.without_outliers),
            *(self.ci_usage, self.who_blocks, self.items_behind, self.by_label_and_size),
            *(self.read_conversation, self.recent_commits, self.read_ledger),
            *([self.review_findings] if "threads" in self._activity.coverage else []),
        ]

    def read_series(self, metric: str) -> Table:
        """A metric's trend, its usual level, the same four weeks a year ago, and its weekly medians."""
        assessment, values = self._assessment(metric), self._dossier.series.get(metric, {})
        weeks = {end: known(window(values, end, 7)) for end in week_ends(self._activity.yesterday, 20)}
        return describe(assessment) | {
            "weeks_ending": {end: {"median": median(days), "days": len(days)} for end, days in weeks.items() if days}
        }

    def reviewer_activity(self) -> Table:
        """Each maintainer's reviews before and now, and when they were last seen. For routing, never for ranking."""
        return breakdowns.reviewers(self._complete("pulls"))

    def arrivals_and_answers(self, kind: Literal["pulls", "issues"]) -> Table:
        """What arrived against what was answered, and members' waits against outsiders'. Tells neglect from load."""
        return breakdowns.load(self._complete(kind), self._items(kind))

    def without_outliers(self, metric: str) -> Table:
        """A metric again without its busiest author, and without bulk-action days. Finds bursts and clean-ups."""
        script, activity = self._script(metric), self._activity
        items = self._items(script.source)
        author, bulk = breakdowns.busiest_author(activity, items), breakdowns.bulk_days(activity, items)
        in_bulk = {item.number for day in bulk for item in items.opened.on(day) + items.first_closed.on(day)}

        def without(numbers: set[int]) -> Table:
            rest = replace(activity, items={n: item for n, item in activity.items.items() if n not in numbers})
            levels = breakdowns.periods(activity).items()
            return {p: level([script.value(rest, day) for day in days]) for p, days in levels} | {
                "left_out": len(numbers)
            }

        return {
            "everything": without(set()),
            "busiest_author": author and {"login": author[0], "opened_in_eight_weeks": author[1]},
            "without_that_author": without({item.number for item in items.all if author and item.author == author[0]}),
            "bulk_days_with_items_opened_or_closed": bulk,
            "without_those_items": without(in_bulk),
        }

    def ci_usage(self) -> Table:
        """CI as runs times minutes a run, by workflow, job, event and conclusion, and re-runs that then passed."""
        return breakdowns.ci(self._complete("runs", breakdowns.LEAST_CI_DAYS))

    def review_findings(self) -> Table:
        """The review bots' findings of four weeks by bot, severity and rule, and their total in the four before."""
        reviews = self._dossier.reviews
        if not reviews:
            raise ToolError("The review threads could not be read today.")
        ignored_most = sorted(reviews.counts, key=lambda count: -count.tally.ignored)[:_MOST_ITEMS]
        return {"before": asdict(reviews.before), "now": asdict(reviews.tally), "rows": [*map(asdict, ignored_most)]}

    def who_blocks(self, blocker: Literal["all", "maintainer", "author", "system", "unclear"] = "all") -> Table:
        """Who has to act next on the open items: totals, then those that have waited longest."""
        waiting, now = self._dossier.queue, self._activity.now
        if waiting is None:
            raise ToolError("The open pull requests could not be read today.")
        chosen = [entry for entry in waiting if blocker in ("all", entry.blocker)][:_MOST_ITEMS]
        return {
            "totals": dict(Counter(f"{entry.blocker}: {entry.reason}" for entry in waiting)),
            "longest": [
                {
                    "number": e.number,
                    "kind": e.kind,
                    "needs": e.reason,
                    "days": (now - e.since).days,
                    "title": e.title[:100],
                }
                for e in chosen
            ],
        }

    def items_behind(self, metric: str, period: Literal["now", "before"] = "now") -> Table:
        """The items that weigh most in a metric's four weeks. For a count of open items, `value` is age in days."""
        last = breakdowns.periods(self._activity)[period][-1]
        samples = samples_behind(self._script(metric), self._activity, last)
        rows = [
            {"number": item.number, "value": value, "opened": item.created_at.date(), "is_open": item.is_open}
            | {"by_member": item.author in self._activity.people.members, "labels": item.labels[:4]}
            for item, value in samples[:_MOST_ITEMS]
        ]
        return {"n": len(samples), "heaviest": rows}

    def by_label_and_size(self, metric: str) -> Table:
        """The items behind a metric, split by label and by lines changed."""
        script = self._script(metric)
        return breakdowns.by_label_and_size(
            self._activity, lambda days: samples_behind(script, self._activity, days[-1])
        )

    def read_conversation(self, number: Annotated[int, Field(gt=0, lt=2**31)]) -> Table:
        """One issue's or pull request's opening post and latest comments, shortened."""
        title, (opening, *later) = self._repository.discussion(number)
        remarks = [
            {"by": author, "on": at.date(), "text": without_hidden(text)[: _LONGEST_REMARK * (3 if n == 0 else 1)]}
            for n, (author, at, text, _) in enumerate([opening, *later[-10:]])
        ]
        return {"title": title, "remarks": remarks}

    def recent_commits(self, path: str = ".github") -> list[Table]:
        """Commits of the last ten weeks under a file or folder. Shows whether CI or config changed near the shift."""
        commits = self._repository.commits(path, self._activity.now - 2 * WINDOW - 14 * DAY)
        return [{"on": commit.at.date(), "headline": commit.headline[:120]} for commit in commits]

    def read_ledger(self, metric: str | None = None) -> Table:
        """What was tried before, newest first, and why it was rejected, declined or did not help."""
        ledger = self._dossier.ledger
        tasks = ledger.of(metric) if metric else ledger.tasks
        return {
            "tasks": [recall(task) for task in tasks[::-1][:8]],
            "other_findings": [text[:200] for past in ledger.decisions[::-1] for text in past.other_findings][:8],
        }

    def _assessment(self, metric: str) -> Assessment:
        if metric not in self._dossier.assessments:
            raise ToolError(f"The metrics are: {', '.join(self._dossier.assessments)}.")
        return self._dossier.assessments[metric]

    def _script(self, metric: str) -> Script:
        if self._assessment(metric).source not in ("pulls", "issues"):
            raise ToolError(f"{metric} is not made of issues or pull requests.")
        self._complete(built_in()[metric].source)
        return built_in()[metric]

    def _items(self, source: Source) -> Items:
        return self._activity.pulls if source == "pulls" else self._activity.issues

    def _complete(self, source: Source, days: int = 56) -> Activity:
        """Days that were never collected would read as days on which nothing happened."""
        coverage = self._activity.coverage.get(source, Coverage())
        if not self._activity.covers(source, days):
            since = f"They start on {coverage.first}." if coverage.first else ""
            raise ToolError(f"There are not {days} whole days of {source} to compare. {since} {coverage.gap}".strip())
        return self._activity
