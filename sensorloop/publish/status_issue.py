"""Keeps the one status issue. The report only supplies values: every text and address is made here."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta

from jinja2 import TemplateError

from sensorloop.activity.items import OWN_MARKER, is_account
from sensorloop.errors import SensorloopError
from sensorloop.github.errors import Forbidden, NotFound
from sensorloop.github.own_issues import Body, KeptIssue, find_own_issue
from sensorloop.publish import own_issues
from sensorloop.publish.writer import Writer
from sensorloop.report.files import MOST_SUMMARY_BYTES
from sensorloop.report.markdown import fitted, render_to_publish
from sensorloop.report.news import News, news_in, remembered
from sensorloop.report.report import Report
from sensorloop.text import check_no_secret
from sensorloop.triage.steps import marked, marker

log = logging.getLogger(__name__)

TITLE = "What needs a maintainer"
_LONGEST_AGE = timedelta(days=7)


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
    stamp = f"{report.now.timestamp():.0f}"
    if issue is None:
        # Opening it tells the repository's watchers all that it holds, so that needs no comment.
        body = _body(report, writer, stamp, _keys(news_in(report, ())))
        return Notified(writer.write("issues.create", title=TITLE, body=body)["html_url"], "opened")

    url, number, noted = (
        f"{writer.settings.repo_url}/issues/{issue.number}",
        issue.number,
        marked("status", Body.of(issue.body).marker),
    )
    if noted.get("at", "").isdecimal() and int(noted["at"]) > int(stamp):
        return Notified(url, "left alone, as it shows a later run")
    opened_with = noted.get("told", "")
    news = news_in(report, remembered([*opened_with.split(), *_told_in_comments(issue, writer)]))
    log.info("news: %s", [(item.kind, item.key) for item in news])
    if issue.is_stopped and not news:
        return Notified(url, "left closed, as there is no news")
    body = _body(report, writer, stamp, opened_with)
    comment = news and f"{marker('news', told=_keys(news))}\n{_text('status_comment.md.j2', report, writer, news=news)}"
    if issue.ours != body.strip():
        own_issues.rewrite(writer, number, body, issue.body)
    if comment:
        own_issues.comment(writer, number, comment)
    return Notified(url, "updated, with a comment on what is new" if news else "updated")


def _told_in_comments(issue: KeptIssue, writer: Writer) -> Iterator[str]:
    for comment in writer.get_all("issues.list_comments", issue_number=issue.number):
        if is_account((comment["user"] or {}).get("login", ""), writer.settings.bot_login):
            yield from marked("news", comment["body"]).get("told", "").split()


def _keys(news: list[News]) -> str:
    return " ".join(item.key for item in news)


def _body(report: Report, writer: Writer, stamp: str, opened_with: str) -> str:
    return f"{marker('status', at=stamp, told=opened_with)}\n{_text('status_issue.md.j2', report, writer)}"


def _text(template: str, report: Report, writer: Writer, **values: object) -> str:
    settings = writer.settings
    values |= {"report": report, "links": settings.quiet_links, "run_url": settings.run_url}
    try:
        text = fitted(lambda most: render_to_publish(template, most=most, **values), MOST_SUMMARY_BYTES)
    except (TemplateError, ArithmeticError, TypeError, ValueError) as error:
        raise SensorloopError(f"The report's parts do not fit together ({error}), so nothing was written.") from None
    check_no_secret(text, settings.secrets)
    return text
