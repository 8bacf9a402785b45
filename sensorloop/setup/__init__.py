"""What `sensorloop init` writes: the workflow, and a first settings file."""

import yaml
from jinja2 import Environment, PackageLoader, StrictUndefined

# A workflow's own expressions have Jinja's usual braces.
_templates = Environment(
    "<%", "%>", "<<", ">>", loader=PackageLoader(__name__), undefined=StrictUndefined, trim_blocks=True
)
_templates.filters["as_yaml"] = lambda value: yaml.safe_dump(
    [value], default_flow_style=True, allow_unicode=True, width=10**6
).strip()[1:-1]


def render(name: str, /, **values: object) -> str:
    return _templates.get_template(name).render(values)
