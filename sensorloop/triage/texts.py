"""Fills in the comments and issues that triage writes. Every value is escaped, as in the summary."""

from jinja2 import PackageLoader
from markupsafe import Markup

from sensorloop.proposal.text import defused
from sensorloop.report.markdown import escaped, templates

_templates = templates.overlay(loader=PackageLoader("sensorloop.triage"))
_templates.filters = templates.filters | {"defused": lambda text: Markup(defused(escaped(text)))}


def render(name: str, /, **values: object) -> str:
    return _templates.get_template(name).render(values).strip()
