"""Where the metric scripts and prompts are, and how a prompt is filled in."""

from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from sensorloop.errors import SensorloopError
from sensorloop.git import Snapshot
from sensorloop.text import quoted

_PACKAGE = Path(__file__).parent
# A wheel holds both folders inside the package; a checkout has them at its top level.
_ROOT = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent

METRICS = _ROOT / "metrics"
PROMPTS = _ROOT / "prompts"

_prompts = Environment(loader=FileSystemLoader(PROMPTS), undefined=StrictUndefined, trim_blocks=True)
_prompts.filters["quoted"] = quoted


def prompt(name: str, /, **values: object) -> str:
    return _prompts.get_template(name).render(values).strip()


_MOST_OWN_CHARACTERS = 8000


def own_instructions(files: Snapshot, name: str) -> str:
    """A repository's own words for a prompt. They are read from a commit, in a folder that the loop cannot write."""
    wanted = f".github/sensorloop/{name}.md"
    found = (files.text(path) or "" for path in files.entries if path.casefold() == wanted)
    text = "\n".join(found).replace("\r\n", "\n").strip()
    if len(text) > _MOST_OWN_CHARACTERS or "\0" in text:
        raise SensorloopError(f"{wanted} must be UTF-8 text of at most {_MOST_OWN_CHARACTERS:,} characters.")
    return text
