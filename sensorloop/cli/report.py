from datetime import date, datetime
from typing import get_args

import click

from sensorloop.activity.days import DAY
from sensorloop.cli import terminal
from sensorloop.cli.options import with_settings
from sensorloop.errors import SensorloopError
from sensorloop.report.markdown import render
from sensorloop.report.period import Dates, Recorded, Split, period_report
from sensorloop.settings import Settings
from sensorloop.state.store import Store

_DAY = click.DateTime(["%Y-%m-%d"])
_EARLIEST = date(2000, 1, 1)


@click.command("report")
@with_settings("repo", "state")
@click.option("--since", type=_DAY, metavar="DAY", help="The period's first day.  [default: 28 days in all]")
@click.option("--until", type=_DAY, metavar="DAY", help="Its last day.  [default: the last that was recorded]")
@click.option("--by", type=click.Choice(get_args(Split), case_sensitive=False), help="Split each figure by this.")
@click.option(
    "--format",
    "form",
    type=click.Choice(["markdown", "csv", "json"], case_sensitive=False),
    default="markdown",
    show_default=True,
)
def command(settings: Settings, since: datetime | None, until: datetime | None, by: Split | None, form: str) -> None:
    """Print a period's figures beside the period before, from the state alone."""
    store = Store.of(settings)
    state = store.load_to_read()
    if not (state.last_run and (activity := state.activity)):
        raise SensorloopError(
            f"{store.folder} holds no items that this version collected. Run `sensorloop run` first, or pass "
            "`--state` a downloaded `sensorloop-state` artifact."
        )
    last = until.date() if until else activity.yesterday
    period = Dates(since=since.date() if since else last - 27 * DAY, until=last)
    if last > activity.yesterday:
        raise SensorloopError(f"The state ends on {activity.yesterday}. Pass that as `--until`, or run again first.")
    if not _EARLIEST <= period.since <= last:
        raise SensorloopError(f"`--since` must be from {_EARLIEST} to {last}, the period's last day.")

    others = (a.metric for a in state.last_run.assessments if a.source not in ("pulls", "issues"))
    series = state.comparable
    recorded = [Recorded(metric, series.get(metric.name, {})) for metric in others]
    report = period_report(state.manifest.repo, activity, recorded, period, by)
    if form == "json":
        terminal.say(report.model_dump_json(indent=1))
    else:
        terminal.say((report.as_csv() if form == "csv" else render("period.md.j2", report=report)).rstrip())
