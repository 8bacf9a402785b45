"""Where the metric scripts and prompts are, and how a prompt is filled in."""

from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from sensorloop.untrusted import quoted

_PACKAGE = Path(__file__).parent
# A wheel holds both folders inside the package; a checkout has them at its top level.
_ROOT = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent

METRICS = _ROOT / "metrics"
PROMPTS = _ROOT / "prompts"

_prompts = Environment(loader=FileSystemLoader(PROMPTS), undefined=StrictUndefined, trim_blocks=True)
_prompts.filters["quoted"] = quoted


def prompt(name: str, /, **values: object) -> str:
    return _prompts.get_template(name).render(values).strip()
