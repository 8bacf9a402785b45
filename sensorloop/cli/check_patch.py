import codecs
from pathlib import Path
from typing import BinaryIO

import click

from sensorloop.changes.guard import MOST_BYTES, Protection, guard
from sensorloop.cli import terminal
from sensorloop.git import Snapshot


@click.command("check-patch")
@click.argument("file", type=click.File("rb"))
def command(file: BinaryIO) -> None:
    """Run the publisher's file checks on a patch, against HEAD of this checkout."""
    patch = file.read(MOST_BYTES + len(codecs.BOM_UTF8) + 1).removeprefix(codecs.BOM_UTF8)
    with Snapshot.of_checkout(Path()) as head:
        applied = guard(head, patch, Protection(head))
    terminal.say("The publisher would accept this patch. It changes:")
    terminal.say("\n".join(f"  {changed.path}" for changed in applied.files))
