"""Fills in the comments and issues that triage writes. Every value is escaped, as in the summary."""

from sensorloop.markdown import markdown_templates

_templates = markdown_templates("sensorloop.triage")


def render(name: str, /, **values: object) -> str:
    return _templates.get_template(name).render(values).strip()
