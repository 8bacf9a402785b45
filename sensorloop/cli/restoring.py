"""`--restore`, which `run` and `canary` share."""

from collections.abc import Iterator
from contextlib import contextmanager

import click

from sensorloop.cli import terminal
from sensorloop.github.client import GitHub
from sensorloop.state.rerun import Additions, earlier_attempts
from sensorloop.state.restore import restore_into
from sensorloop.state.store import Store

restore_option = click.option(
    "--restore", "restores", is_flag=True, help="Start from the state in the repository's artifacts."
)


@contextmanager
def restored(store: Store, github: GitHub) -> Iterator[None]:
    """In Actions, a re-run also gets back what its earlier attempts added, and each attempt leaves a copy of that."""
    settings = github.settings
    if not restore_into(store, github):
        terminal.say("No earlier run of this workflow left a state, so this one starts anew.", err=True)
    if not (terminal.is_in_actions() and settings.run_id):
        yield
        return
    before = store.load(settings.repo, with_cache=False)
    if settings.run_attempt > 1:
        copies, problems = earlier_attempts(github)
        for copy in copies:
            store.save(copy.added_to(store.load(settings.repo, with_cache=False)), with_cache=False)
        for problem in problems:
            terminal.annotate("warning", problem)
    try:
        yield
    finally:
        added = Additions.between(before, store.load(settings.repo, with_cache=False))
        if line := added.as_line(settings.run_id, settings.secrets):
            terminal.fold("A copy of this run's verdicts and outcomes, in case it is re-run", line)
