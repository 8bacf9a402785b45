"""The dashboard and the inbox: each one file, with no script and nothing to fetch."""

from collections.abc import Iterator
from datetime import date
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from sensorloop.activity import acted_on
from sensorloop.activity.days import DAY
from sensorloop.errors import SensorloopError
from sensorloop.ledger.fates import OUTCOMES, outcome_of
from sensorloop.ledger.ledger import MOST_TASKS
from sensorloop.org.member import STALLED_AFTER, Member
from sensorloop.org.organisation import Organisation
from sensorloop.org.plots import Plot, round_up, weekly_tallies
from sensorloop.text import visible
from sensorloop.trends import figures
from sensorloop.trends.assessment import Assessment
from sensorloop.trends.metric import SHARE, Metric

INBOX = "inbox.html"
_MOST_FEATURED = 7
_ACTED_ON = Metric("findings_acted_on_7d", "Findings acted on", SHARE, worse="lower")


class MetricChart(NamedTuple):
    member: Member
    assessment: Assessment
    plot: Plot


def dashboard(org: Organisation, inbox_file: str = "") -> str:
    last = org.now.date() - DAY
    cards = {
        member.name: [_card(member, assessment, last) for assessment in member.assessments] for member in org.members
    }
    weeks = weekly_tallies(org.reviews, max((m.last_ran.date() - DAY for m in org.running if m.last_ran), default=last))
    rates = {end: t.resolved / t.fired if t.acted_on.is_enough else None for end, t in weeks.items()}
    merges = [task for member, _ in org.reviewed for task in member.merges(_ACTED_ON.name)]
    return _templates.get_template("dashboard.html.j2").render(
        org=org,
        inbox_file=quote(inbox_file),
        cards=cards,
        featured=list(_featured(org, cards))[:_MOST_FEATURED],
        weeks=weeks,
        rate_plot=Plot.of_weeks(_ACTED_ON, rates, merges),
    )


def inbox(org: Organisation, dashboard_file: str = "") -> str:
    return _templates.get_template("inbox.html.j2").render(org=org, dashboard_file=quote(dashboard_file))


def file_in(out: Path, name: str) -> Path:
    return out if out.suffix.lower() in (".html", ".htm") else out / name


def write_both(org: Organisation, dashboard_path: Path) -> None:
    write(dashboard_path, dashboard(org, INBOX))
    write(dashboard_path.with_name(INBOX), inbox(org, dashboard_path.name))


def write(path: Path, page: str) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(page, "utf-8")
    except OSError as error:
        raise SensorloopError(f"{path} cannot be written ({error.strerror}). Pass an `--out` that can.") from None


def _card(member: Member, assessment: Assessment, last: date) -> MetricChart:
    name = assessment.metric.name
    return MetricChart(
        member, assessment, Plot.of_days(assessment.metric, member.series.get(name, {}), last, member.merges(name))
    )


def _featured(org: Organisation, cards: dict[str, list[MetricChart]]) -> Iterator[MetricChart]:
    """Metrics that a change was merged for, in up to half of the places, then the clear flags."""
    by_key = {(m.name, card.assessment.metric.name): card for m in org.running for card in cards[m.name]}
    keys = dict.fromkeys((member.name, task.metric) for member, task in org.merges)
    changed = [key for key in keys if key in by_key and by_key[key].plot.merges]
    flagged = [(member.name, assessment.metric.name) for member, assessment in org.alarms]
    for key in dict.fromkeys([*changed[: _MOST_FEATURED // 2], *flagged, *changed]):
        yield by_key[key]


def _as_seen(value: object) -> object:
    """A direction mark in a title would reorder the text around it."""
    return visible(value) if isinstance(value, str) and not isinstance(value, Markup) else value


_templates = Environment(
    loader=PackageLoader("sensorloop.org"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    finalize=_as_seen,
)
_templates.globals |= {
    name: getattr(figures, name) for name in ("number", "figure", "cell", "change", "waited", "count")
}
_templates.globals |= {"percent": figures.percent, "repositories": figures.repositories, "round_up": round_up}
_templates.globals |= {"limits": acted_on, "Share": acted_on.Share, "MOST_TASKS": MOST_TASKS}
_templates.globals |= {"OUTCOMES": OUTCOMES, "outcome_of": outcome_of, "STALLED_AFTER": STALLED_AFTER}
