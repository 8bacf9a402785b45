from pathlib import Path
from tempfile import TemporaryDirectory

import click

from sensorloop.activity.days import start_of
from sensorloop.cli import terminal
from sensorloop.cli.options import MODEL_OPTIONS, with_settings
from sensorloop.cli.run import present
from sensorloop.cli.sample.organisation import sample_organisation
from sensorloop.cli.sample.story import run_story
from sensorloop.cli.terminal import progress_bars
from sensorloop.git import Objects
from sensorloop.report import files
from sensorloop.report.org import pages
from sensorloop.settings import Settings
from sensorloop.state.store import Store

_DASHBOARD = "dashboard.html"


@click.command("demo")
@click.option("--out", type=Path, default=".sensorloop/demo", show_default=True, help="Folder for what it writes.")
@with_settings("now", *MODEL_OPTIONS)
def command(settings: Settings, out: Path) -> None:
    """Run the real pipeline on a generated sample repository. It needs no token and no network."""
    # Only what is named here is taken over, so that no setting meant for a real repository applies.
    chosen = {name: getattr(settings, name) for name in MODEL_OPTIONS}
    settings = Settings.model_construct(repo="sample/generated", out=out, now=start_of(settings.now.date()), **chosen)
    files.prepare(out)
    with Objects.temporary() as objects, TemporaryDirectory() as state, progress_bars() as progress:
        store = Store(Path(state), settings.secrets)
        report = run_story(settings, objects, store, progress)
        organisation = sample_organisation(store.load(with_cache=False), settings.now, objects)
    present(report.model_copy(update={"is_sample": True, "repo_url": ""}), settings)
    pages.write_both(organisation, out / _DASHBOARD)
    terminal.say(f"A dashboard of it and of its generated neighbours is in {out / _DASHBOARD}.")
