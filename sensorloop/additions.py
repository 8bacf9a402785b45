"""A repository's own words for a prompt. They are read from a commit, in a folder that the loop cannot write."""

from sensorloop.errors import SensorloopError
from sensorloop.git import Snapshot

MOST_ADDED_CHARACTERS = 8000


def additions_in(files: Snapshot, name: str) -> str:
    wanted = f".github/sensorloop/{name}.md"
    found = (files.text(path) or "" for path in files.entries if path.casefold() == wanted)
    text = "\n".join(found).replace("\r\n", "\n").strip()
    if len(text) > MOST_ADDED_CHARACTERS or "\0" in text:
        raise SensorloopError(f"{wanted} must be UTF-8 text of at most {MOST_ADDED_CHARACTERS:,} characters.")
    return text
