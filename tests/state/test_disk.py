import os
import subprocess
import sys

from sensorloop.state.state import State
from sensorloop.state.store import Store

KILLED = """
import os, pathlib, sys
from sensorloop import disk
pathlib.Path.replace = lambda *_: os._exit(9)
disk.write({pathlib.Path(sys.argv[1], name): "half" for name in ("ledger.json", "activity.json.gz")}, "")
"""


def hidden(folder):
    return {path.name for path in folder.glob(".*")}


def test_what_a_killed_save_left_is_removed_by_the_next(tmp_path):
    subprocess.run([sys.executable, "-c", KILLED, folder := tmp_path / "state"], check=False)
    assert len(hidden(folder)) == 2
    being_written, old, other = (f".series.csv.{os.getppid()}", f".audits.json.{os.getppid()}", ".ledger.json.swp")
    for name in (being_written, old, other):
        (folder / name).touch()
    os.utime(folder / old, (0, 0))

    Store(folder).save(State())

    assert hidden(folder) == {being_written, other}
