"""The dashboard and the inbox: each one file, with no script and nothing to fetch."""

from pathlib import Path
from urllib.parse import quote

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from sensorloop import disk
from sensorloop.activity import acted_on
from sensorloop.activity.days import DAY, spoken
from sensorloop.changes.ledger import outcome_of
from sensorloop.report.ci import failure_sentence
from sensorloop.report.org import charts
from sensorloop.report.org.charts import Axis, round_up, weekly_tallies
from sensorloop.report.org.inbox import Inbox
from sensorloop.report.org.member import STALLED_AFTER
from sensorloop.report.org.organisation import Organisation, troubles_of
from sensorloop.report.org.recall import by_stack
from sensorloop.report.results import result_sentence
from sensorloop.report.sentences import problem_sentence, quiet_sentence
from sensorloop.text import count, for_display, listed, shortened, spelled_out
from sensorloop.trends import figures

INBOX = "inbox.html"
_FIX = "Pass an `--out` that can be written."


def dashboard(org: Organisation, inbox_file: str = "") -> str:
    last = max((member.last_ran for member, _ in org.reviewed if member.last_ran), default=org.now).date() - DAY
    weeks = weekly_tallies(org.reviews, last)
    return _templates.get_template("dashboard.html.j2").render(
        org=org,
        inbox_file=quote(inbox_file),
        featured=charts.featured(org) if org.members[1:] else [],
        charted=charts.by_repository(org),
        stacks=by_stack(org.recalls),
        weeks=weeks,
        weeks_axis=Axis(min(weeks) - 7 * DAY, last),
    )


def inbox(org: Organisation, dashboard_file: str = "") -> str:
    template = _templates.get_template("inbox.html.j2")
    return template.render(org=org, inbox=Inbox(org), dashboard_file=quote(dashboard_file))


def file_in(out: Path, name: str) -> Path:
    """Where a page goes. A place that cannot be written is refused now, before any request is spent."""
    path = out if out.suffix.lower() in (".html", ".htm") else out / name
    disk.check_writable(path.parent, _FIX)
    return path


def write_both(org: Organisation, path: Path) -> None:
    disk.write({path: dashboard(org, INBOX), path.with_name(INBOX): inbox(org, path.name)}, _FIX)


def write(path: Path, page: str) -> None:
    disk.write({path: page}, _FIX)


def _as_seen(value: object) -> object:
    """A direction mark in a title would reorder the text around it."""
    return for_display(value) if isinstance(value, str) and not isinstance(value, Markup) else value


_templates = Environment(
    loader=PackageLoader("sensorloop.report.org"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    finalize=_as_seen,
)
_FILTERS = (shortened, for_display, spelled_out, figures.mid_sentence)
_WORDINGS = (
    *(figures.number, figures.cell, figures.waited, figures.percent, figures.repositories, count, spoken, listed),
    *(problem_sentence, quiet_sentence, failure_sentence, result_sentence, troubles_of, outcome_of, round_up),
)
_templates.filters |= {function.__name__: function for function in _FILTERS}
_templates.globals |= {function.__name__: function for function in _WORDINGS}
_templates.globals |= {"limits": acted_on, "Share": acted_on.Share}
_templates.globals |= {"STALLED_AFTER": STALLED_AFTER}
