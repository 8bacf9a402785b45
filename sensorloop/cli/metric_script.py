"""A built-in metric script, run by itself."""

import sys
from datetime import date

from sensorloop.activity.history import Coverage
from sensorloop.cli import terminal
from sensorloop.cli.options import with_file, with_repo
from sensorloop.errors import SensorloopError
from sensorloop.github.client import GitHub
from sensorloop.github.collector import Collector
from sensorloop.github.status import read_overview
from sensorloop.metrics.scripts import Script
from sensorloop.settings import Settings
from sensorloop.state.store import Store
from sensorloop.trends.series import DECIMALS, plain


def print_yesterday(script: Script) -> None:
    """Prints `metric,value`, or says on stderr why there is none. It uses the state's cache, and saves nothing."""
    try:
        settings = with_repo(Settings.load())
        terminal.hide(settings.secrets)
        github, cache = GitHub(settings), Store.of(settings).load(settings.repo).cache
        with_file(github)
        activity = Collector(github, read_overview(github), cache, lambda stage, share: None).collect().activity
    except SensorloopError as error:
        terminal.fail(str(error))
        sys.exit(1)
    name, coverage = script.metric.name, activity.coverage.get(script.source, Coverage(is_unused=True))
    if (script.first_day(activity) or date.max) > activity.yesterday:
        terminal.say(f"{name} has no value for yesterday. {coverage.why}", err=True)
        sys.exit(0 if coverage.is_unused else 1)
    if (value := script.value(activity, activity.yesterday)) is None:
        terminal.say(f"{name} has no value for yesterday: {script.when_empty}.", err=True)
    else:
        terminal.say(f"{name},{plain(round(value, DECIMALS))}")
