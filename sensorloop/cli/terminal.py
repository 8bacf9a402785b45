"""Everything that is printed passes through here, so that no secret or workflow command reaches a log."""

import logging
import os
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from secrets import token_hex
from typing import TYPE_CHECKING, TextIO

from sensorloop import disk
from sensorloop.text import Secrets, for_display, for_log, without_invisible

if TYPE_CHECKING:  # rich is imported where it draws: most commands in a workflow print only plain lines
    from rich.console import Console, RenderableType
    from rich.progress import TaskID

    from sensorloop.repository import Progress

_LOG_WIDTH = 120
_secrets = Secrets()


def is_in_actions() -> bool:
    return os.environ.get("GITHUB_ACTIONS") == "true"


def hide(secrets: Secrets) -> None:
    global _secrets
    _secrets = secrets


class _Log(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(self.format(record), err=True)


def start_log(is_verbose: bool) -> None:
    """Only our own: the libraries' debug logs print whole replies."""
    log, handler = logging.getLogger("sensorloop"), _Log()
    handler.setFormatter(logging.Formatter("%(relativeCreated)6d ms %(module)s: %(message)s"))
    log.handlers = [handler]
    log.setLevel(logging.DEBUG if is_verbose else logging.WARNING)


def console(file: TextIO) -> "Console":
    from rich.console import Console

    width = None if file.isatty() or "COLUMNS" in os.environ else _LOG_WIDTH
    return Console(file=file, markup=False, highlight=False, emoji=False, width=width)


def say(text: str, *, err: bool = False) -> None:
    """Plain lines, never wrapped. Use it for JSON too."""
    redacted = _secrets.redact(text)
    safe = for_log(redacted)
    # Joiners stay only where no command is near, since the runner may read past one.
    print(
        for_display(redacted) if safe == without_invisible(redacted) else safe, file=sys.stderr if err else sys.stdout
    )


def show(*renderables: "RenderableType") -> None:
    """Tables and the like. Each line is checked after wrapping, which can bring `::` to the start of one."""
    from rich.segment import Segment, Segments

    screen = console(sys.stdout)
    for renderable in renderables:
        for line in screen.render_lines(renderable, pad=False):
            plain = "".join(segment.text for segment in line)
            if screen.is_terminal and for_log(_secrets.redact(plain)) == plain:
                screen.print(Segments([*line, Segment.line()]), end="")
            else:
                say(plain.rstrip())


def annotate(level: str, message: str) -> None:
    """A warning or error: an annotation in Actions, a line on stderr elsewhere."""
    if is_in_actions():
        escaped = for_log(_secrets.redact(message)).replace("%", "%25").replace("\n", "%0A")
        print(f"::{level} title=sensorloop::{escaped}", file=sys.stderr)
    else:
        say(f"{level.title()}: {message}", err=True)


def fold(title: str, line: str) -> None:
    """A line that is for a program, folded away in the log of Actions. It must hold no outside text as such."""
    print(f"::group::{title}\n{line}\n::endgroup::", file=sys.stderr, flush=True)


def fail(message: str) -> None:
    annotate("error", message)


@contextmanager
def progress_bars() -> Iterator["Progress"]:
    if not sys.stderr.isatty():
        yield lambda stage, share: None
        return
    from rich.progress import Progress as Bars

    stages: dict[str, TaskID] = {}

    def advance(stage: str, share: float) -> None:
        if stage not in stages:
            stages[stage] = bars.add_task(stage, total=1)
        bars.update(stages[stage], completed=share)

    with Bars(console=console(sys.stderr), transient=True) as bars:
        yield advance


def set_outputs(values: Mapping[str, str]) -> None:
    if path := os.environ.get("GITHUB_OUTPUT"):
        end = token_hex()  # no value can hold it
        text = "".join(f"{name}<<{end}\n{value}\n{end}\n" for name, value in values.items())
        disk.append(Path(path), text, "Make room on the runner, or unset GITHUB_OUTPUT.")
