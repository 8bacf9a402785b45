"""Keeps the one status issue. The report only supplies values: every text and address is made here."""

import logging
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, timedelta

from jinja2 import TemplateError

from sensorloop.activity.items import OWN_MARKER
from sensorloop.errors import SensorloopError
from sensorloop.github.errors import Forbidden, NotFound
from sensorloop.github.own_issues import Body, KeptIssue, find_own_issue
from sensorloop.github.parsing import moment
from sensorloop.publish import own_issues
from sensorloop.publish.writer import Writer
from sensorloop.report.files import MOST_SUMMARY_BYTES
from sensorloop.report.markdown import fitted, render_to_publish
from sensorloop.report.news import Told, news_in
from sensorloop.report.report import Report
from sensorloop.text import check_no_secret
from sensorloop.triage.steps import marked, marker

log = logging.getLogger(__name__)

TITLE = "What needs a maintainer"
_LONGEST_AGE = timedelta(days=7)
_MOST_BYTES = 2 * MOST_SUMMARY_BYTES  # with room for the step that takes a change


@dataclass(frozen=True)
class Notified:
    issue_url: str
    says: str


def notify(report: Report, writer: Writer) -> Notified:
    if report.repo.casefold() != writer.settings.repo.casefold():
        raise SensorloopError(f"The report is of {report.repo}, and this job runs in {writer.settings.repo}.")
    try:
        # Each try looks before it writes, so repeating it after a lost reply makes nothing twice.
        return writer.retrying(lambda: _notify(report, writer))
    except (Forbidden, NotFound) as error:
        raise SensorloopError(f"{error} The job needs `issues: write`, and issues must be switched on.") from None


def _notify(report: Report, writer: Writer) -> Notified:
    issue = find_own_issue(writer, f"{OWN_MARKER}status ", TITLE, "sensorloop rewrites this description")
    if not -timedelta(hours=1) <= writer.now - report.now <= _LONGEST_AGE:
        raise SensorloopError(
            f"The report is dated {report.now:%Y-%m-%d}, so it is not today's. Run the workflow again."
        )
    if issue is None:
        # Opening it tells the repository's watchers all that it holds, so that needs no comment.
        body = _body(report, writer, Told.everything(report))
        return Notified(writer.write("issues.create", title=TITLE, body=body)["html_url"], "opened")
    return Notified(f"{writer.settings.repo_url}/issues/{issue.number}", _keep_up(issue, report, writer))


def _keep_up(issue: KeptIssue, report: Report, writer: Writer) -> str:
    noted = marked("status", Body.of(issue.body).marker)
    if noted.get("at", "").isdecimal() and int(noted["at"]) > _stamp(report):
        return "left alone, as it shows a later run"
    told, has_commented = _recall(issue, noted, report, writer)
    if issue.is_stopped:  # if news reopens it, the next weekly comment is a week away
        told = told.with_list(report)
    news, overdue = news_in(report, told.keys), told.newly_overdue(report)
    log.info("news: %s; newly overdue: %d", [(item.kind, item.key) for item in news], len(overdue))
    comment = ""
    if not has_commented and (overdue or not all(item.can_wait for item in news)):
        mark = marker("news", told=" ".join(item.key for item in news), **{"list": _stamp(report)} if overdue else {})
        comment = f"{mark}\n{_text('status_comment.md.j2', report, writer, news=news, newly_overdue=overdue)}"
    stays_closed = issue.is_stopped and not comment
    # A comment's own marker records what it told, so the description never claims one that failed.
    body = _body(report, writer, told)
    is_shown = noted.get("at") == str(_stamp(report)) and Body.of(issue.ours).text == Body.of(body).text
    if "week" not in noted or not (is_shown or stays_closed):
        own_issues.rewrite(writer, issue.number, body, issue.body, reopens=not stays_closed)
    if comment:
        own_issues.comment(writer, issue.number, comment)
        return "updated, with a comment on what is new"
    return "left closed, as there is no news" if stays_closed else "updated"


def _recall(issue: KeptIssue, noted: dict[str, str], report: Report, writer: Writer) -> tuple[Told, bool]:
    """What has been told, by the description's marker and the comments since, and whether one of those is today's."""
    told, since = Told(tuple(noted.get("told", "").split()), report.now.date()), None
    with suppress(KeyError, ValueError):  # an earlier version's marker, or one that was edited
        named = frozenset(map(int, noted.get("named", "").split()))
        told, since = replace(told, week=date.fromisoformat(noted["week"]), named=named), _time(noted["at"])
    window = {"since": f"{since - timedelta(days=1):%Y-%m-%dT%H:%M:%SZ}"} if since else {}
    has_commented = False
    for comment in own_issues.own_comments(writer, issue.number, **window):
        if said := marked("news", comment["body"]):
            told = told.with_keys(said.get("told", "").split())
            if said.get("list", "").isdecimal() and _time(said["list"]).date() > told.week:
                told = told.with_list(report, _time(said["list"]))
            has_commented |= moment(comment["created_at"]).date() == writer.now.date()
    if not since:  # the description has shown all that stands
        told = told.with_keys(news.key for news in news_in(report, told.keys) if not news.is_fresh).with_list(report)
    return told.on_day_of(report), has_commented


def _stamp(report: Report) -> int:
    return round(report.now.timestamp())


def _time(stamp: str) -> datetime:
    return datetime.fromtimestamp(int(stamp), UTC)


def _body(report: Report, writer: Writer, told: Told) -> str:
    named = " ".join(map(str, sorted(told.named)))
    mark = marker("status", at=_stamp(report), told=" ".join(told.keys), week=told.week, named=named)
    return f"{mark}\n{_text('status_issue.md.j2', report, writer)}"


def _text(template: str, report: Report, writer: Writer, **values: object) -> str:
    settings = writer.settings
    values |= {"report": report, "links": settings.quiet_links, "run_url": settings.run_url}
    values |= {"repo_url": settings.repo_url, "today": report.now.date()}
    try:
        text = fitted(lambda most: render_to_publish(template, most=most, **values), _MOST_BYTES)
    except (TemplateError, ArithmeticError, TypeError, ValueError) as error:
        raise SensorloopError(f"The report's parts do not fit together ({error}), so nothing was written.") from None
    check_no_secret(text, settings.secrets)
    return text
