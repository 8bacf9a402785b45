"""The Jinja environment for Markdown. Every value is escaped unless a filter has made it safe."""

import re

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from sensorloop.text import count, for_display, for_publishing, spelled_out, without_invisible

_SPECIAL = re.compile(
    r"""[\\`*\[\]<>|~#&$@] | (?<![^\W_])_ | _(?![^\W_])  # an underscore inside a word does nothing
    | :(?=//) | (?<=www)\. | ^[-+=](?!\d) | (?<=^\d)[.)](?=\s)""",
    re.VERBOSE | re.IGNORECASE,
)


def escaped(value: object) -> Markup:
    """One line of plain text, safe in a paragraph, a list item or a table cell."""
    if isinstance(value, Markup):
        return value
    return Markup(_SPECIAL.sub(r"\\\g<0>", " ".join(for_display(str(value)).split())))


def fenced(text: str, language: str = "text") -> Markup:
    """A code block that its text cannot close."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall(r"`+", text))])
    return Markup(f"{fence}{language}\n{spelled_out(text).rstrip()}\n{fence}")


def with_code(text: str) -> Markup:
    """One of our own messages, in which backticks mark settings. Whatever else it holds stays text."""
    parts = re.split(r"(`[\w :=+./*-]+`)", " ".join(text.split()))
    return Markup(
        "".join(part if n % 2 else _SPECIAL.sub(r"\\\g<0>", without_invisible(part)) for n, part in enumerate(parts))
    )


def _unbroken(text: str) -> Markup:
    """Keeps a figure and its unit on one line of a table. A longer phrase may still wrap."""
    return Markup(str(escaped(text)).replace(" ", "\N{NO-BREAK SPACE}") if text.count(" ") <= 2 else escaped(text))


def _label(text: str) -> Markup:
    """For Mermaid, which has no escapes to rely on."""
    return Markup(re.sub(r"[^\w ,.()-]", " ", text))


def published(value: object) -> Markup:
    """Escaped, and unable to mention, link or close anything."""
    return value if isinstance(value, Markup) else Markup(for_publishing(escaped(value)))


def markdown_templates(package: str) -> Environment:
    """Those in a package's `templates` folder."""
    templates = Environment(
        loader=PackageLoader(package),
        autoescape=True,  # only so that a macro's output counts as safe; `escaped` does the escaping
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=escaped,
        optimized=False,  # each is compiled to be rendered once or twice
    )
    templates.filters |= {
        "fenced": fenced,
        "with_code": with_code,
        "label": _label,
        "unbroken": _unbroken,
        "for_publishing": published,
        "block_for_publishing": lambda block: Markup(for_publishing(str(block))),  # it must not be escaped
    }
    templates.globals["count"] = count
    return templates
