"""Progress bars and the report in a terminal, which `run` and `demo` share."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from rich.markdown import Markdown
from rich.progress import Progress as Bars
from rich.progress import TaskID

from sensorloop.cli import terminal
from sensorloop.report import files
from sensorloop.report.report import Report
from sensorloop.repository import Progress
from sensorloop.settings import Settings


@contextmanager
def progress_bars() -> Iterator[Progress]:
    stages: dict[str, TaskID] = {}

    def advance(stage: str, share: float) -> None:
        if stage not in stages:
            stages[stage] = bars.add_task(stage, total=1)
        bars.update(stages[stage], completed=share)

    with Bars(console=terminal.console(sys.stderr), transient=True, disable=not sys.stderr.isatty()) as bars:
        yield advance


def present(report: Report, settings: Settings) -> None:
    files.write(report, settings.out, settings.secrets)
    text = files.summary(report, settings.secrets, terminal=True)
    terminal.show(Markdown(text, code_theme="ansi_dark"))
    terminal.say(f"\nThe full summary is in {settings.out / files.SUMMARY}.")
