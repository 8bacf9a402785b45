"""The agent's tools for reading beyond its dossier: the series, the items, the conversations and the ledger."""

from collections import Counter
from collections.abc import Callable
from dataclasses import asdict, replace
from typing import Annotated, Literal, get_args

from pydantic import Field

from sensorloop.activity.days import DAY, week_ends
from sensorloop.activity.history import Coverage, Source
from sensorloop.activity.queue import Blocker, QueueEntry, Reason
from sensorloop.activity.runs import workflow_name
from sensorloop.agent import breakdowns
from sensorloop.agent.breakdowns import MOST_ROWS, Table
from sensorloop.agent.dossier import Dossier, describe, recall
from sensorloop.agent.toolbox import Tool, ToolError
from sensorloop.changes.description import diagnosis_lines
from sensorloop.problems.cause import Diagnosis
from sensorloop.problems.diagnosis import diagnose, facts_of
from sensorloop.problems.facts import Weeks
from sensorloop.repository import Discussion, Repository
from sensorloop.state.job_logs import end_of_log
from sensorloop.text import without_hidden
from sensorloop.trends.assessment import Assessment
from sensorloop.trends.metric import WINDOW, WINDOW_DAYS, WINDOW_WEEKS, weekly_medians

_LONGEST_REMARK = 500

Kind = Literal["pulls", "issues"]
Days = Annotated[int, Field(ge=0)]


class LookupTools:
    def __init__(self, dossier: Dossier, repository: Repository, discussion: Callable[[int], Discussion]) -> None:
        self._dossier, self._repository, self._discussion = dossier, repository, discussion
        self._activity = dossier.activity

    def tools(self) -> list[Tool]:
        for_ci: list[Tool] = [self.ci_jobs, self.ci_steps, self.read_failed_log]
        return [
            *(self.read_series, self.read_diagnosis, self.responder_activity, self.who_blocks, self.items_behind),
            *(self.read_conversation, self.recent_commits, self.read_ledger),
            *(for_ci if self._activity.recent_ci else []),
            *([self.review_findings] if self._dossier.reviews else []),
        ]

    def read_series(self, metric: str) -> Table:
        """Any metric's definition, figures and weekly medians."""
        assessment, values = self._assessment(metric), self._dossier.series.get(metric, {})
        weeks = weekly_medians(values, week_ends(self._activity.yesterday, 20))
        return describe(assessment) | {
            "weeks_ending": {end: value for end, value in weeks.items() if value is not None}
        }

    def read_diagnosis(self, metric: str) -> Table:
        """The rival causes for a metric that your dossier does not diagnose, even if it has not got worse."""
        diagnosis = self._diagnosis(metric)
        period = {"period": f"{diagnosis.weeks.first} to {diagnosis.weeks.last}"} if diagnosis.weeks else {}
        return period | {"causes": diagnosis_lines(diagnosis.causes).splitlines()}

    def responder_activity(self, kind: Kind = "pulls") -> Table:
        """Each member's responses by week, their last one, and whether they are back. For routing, never ranking."""
        diagnosed = (one.weeks for one in self._dossier.advice.diagnoses.values() if one.source == kind)
        weeks = next(diagnosed, None) or Weeks(WINDOW_WEEKS, self._activity.yesterday)
        self._check_known(kind, 7 * weeks.length + WINDOW_DAYS)
        return breakdowns.responders(self._activity.items_of(kind), weeks)

    def who_blocks(
        self,
        kind: Kind | None = None,
        blocker: Blocker | None = None,
        reason: Reason | None = None,
        least_days: Days = 0,
        most_days: Days | None = None,
        most_lines: Annotated[int | None, Field(ge=0, description="Only pull requests of up to this size.")] = None,
    ) -> Table:
        """The open items that match: totals by who must act next, then the longest waits, each with its size, its
        files and who should take it."""
        if self._dossier.queue is None:
            raise ToolError("The open items could not be read today.")
        items = self._activity.items
        waits = ((entry, (self._activity.now - entry.since).days) for entry in self._dossier.queue)
        chosen = [
            (entry, days)
            for entry, days in waits
            if kind in (None, f"{entry.kind}s") and blocker in (None, entry.blocker) and reason in (None, entry.reason)
            if days >= least_days and (most_days is None or days <= most_days)
            if most_lines is None or (entry.kind == "pull" and items[entry.number].lines_changed <= most_lines)
        ]
        chosen.sort(key=lambda pair: pair[0].since)
        shown = chosen[:MOST_ROWS]
        paths = self._repository.changed_paths([items[entry.number] for entry, _ in shown if entry.kind == "pull"])

        def row(entry: QueueEntry, days: int) -> Table:
            about: Table = {"number": entry.number, "kind": entry.kind, "reason": entry.reason, "days": days}
            about["title"] = entry.title[:100]
            if entry.kind == "pull":
                about["lines_changed"] = items[entry.number].lines_changed
            if entry.number in paths:
                about["files_changed"], about["first_files"] = (
                    paths[entry.number][0],
                    [path[-60:] for path in paths[entry.number][1]],
                )
            return about | {key: who for key, who in (("asked", entry.reviewers), ("should_take_it", entry.ask)) if who}

        unread = [one for one in get_args(Kind) if kind in (None, one) and self._activity.lacks_open(one)]
        return ({"not_all_could_be_read": unread} if unread else {}) | {
            "totals": dict(Counter(f"{entry.kind}s, {entry.blocker}: {entry.reason}" for entry, _ in chosen)),
            "longest": [row(*pair) for pair in shown],
            "left_out": len(chosen[MOST_ROWS:]),
        }

    def items_behind(self, metric: str) -> Table:
        """The items that made a problem (late ones, slow merges, or what arrived and stayed), by label and size."""
        diagnosis = self._diagnosis(metric)
        if not (diagnosis.source and diagnosis.weeks and diagnosis.items):
            raise ToolError(f"No issue or pull request can be named for {metric}. who_blocks lists the open ones.")
        return breakdowns.behind(diagnosis, self._activity.items_of(diagnosis.source), self._activity, diagnosis.weeks)

    def ci_jobs(self) -> Table:
        """The CI jobs that cost most in the last 28 days, with their runs and failures."""
        self._check_known("runs", WINDOW_DAYS)
        return breakdowns.ci_jobs(self._activity)

    def ci_steps(self, workflow: str) -> Table:
        """A workflow's jobs and their steps, with median minutes, from a sample of pull requests' runs."""
        if not (table := breakdowns.ci_steps(self._activity, self._workflow(workflow))):
            raise ToolError("No steps were sampled for it. Only workflows that pull requests wait on are.")
        return table

    def read_failed_log(self, workflow: str, job: str) -> str:
        """The end of the log of the latest failure of a job, by the name that ci_jobs gives."""
        if (found := self._repository.failed_job(self._activity, self._workflow(workflow), job)) is None:
            raise ToolError("No job of that name has failed lately. ci_jobs lists the names and their failures.")
        return end_of_log(found, self._repository)

    def review_findings(self) -> Table:
        """The review bots' findings of four weeks by bot, severity and rule, and their total in the four before."""
        if not (reviews := self._dossier.reviews):
            raise ToolError("The review threads could not be read today.")
        ignored_most = sorted(reviews.counts, key=lambda count: -count.tally.ignored)[:MOST_ROWS]
        return {"before": asdict(reviews.before), "now": asdict(reviews.tally), "rows": [*map(asdict, ignored_most)]}

    def read_conversation(self, number: Annotated[int, Field(gt=0, lt=2**31)]) -> Table:
        """One issue's or pull request's opening post and latest comments, shortened."""
        title, (opening, *later) = self._discussion(number)
        remarks = [
            {"by": author, "on": at.date(), "text": without_hidden(text)[: _LONGEST_REMARK * (3 if n == 0 else 1)]}
            for n, (author, at, text, _) in enumerate([opening, *later[-10:]])
        ]
        return {"title": title, "remarks": remarks}

    def recent_commits(self, path: str = ".github") -> list[Table]:
        """Commits of the last ten weeks under a file or folder."""
        commits = self._repository.commits(path, self._activity.now - 2 * WINDOW - 14 * DAY)
        return [{"on": commit.at.date(), "headline": commit.headline[:120]} for commit in commits]

    def read_ledger(self, metric: str | None = None) -> Table:
        """What was tried on any metric, newest first, and why it was rejected, declined or did not help."""
        ledger = self._dossier.ledger
        tasks = self._dossier.tasks_on(self._assessment(metric).metric.problem) if metric else ledger.tasks
        return {
            "tasks": [recall(task) for task in tasks[::-1][:8]],
            "other_findings": [text[:200] for past in ledger.decisions[::-1] for text in past.other_findings][:8],
        }

    def _workflow(self, name: str) -> str:
        paths = self._activity.recent_ci
        if not (path := next((path for path in paths if name in (path, workflow_name(path))), None)):
            raise ToolError(f"The workflows are: {', '.join(map(workflow_name, paths))}.")
        return path

    def _assessment(self, metric: str) -> Assessment:
        if metric not in self._dossier.assessments:
            raise ToolError(f"The metrics are: {', '.join(self._dossier.assessments)}.")
        return self._dossier.assessments[metric]

    def _diagnosis(self, metric: str) -> Diagnosis:
        dossier, asked = self._dossier, self._assessment(metric)
        facts = facts_of(dossier.problem(asked.metric.problem), self._activity, dossier.queue or (), dossier.series)
        return diagnose(replace(facts, lead=asked, values=dossier.series.get(metric, {})))

    def _check_known(self, source: Source, days: int) -> None:
        """Days that were never collected would read as days on which nothing happened."""
        coverage = self._activity.coverage.get(source, Coverage())
        if not self._activity.covers(source, days):
            since = f"They start on {coverage.first}." if coverage.first else ""
            raise ToolError(f"There are not {days} whole days of {source}. {since} {coverage.why}".strip())
