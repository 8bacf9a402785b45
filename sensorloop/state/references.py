"""A stored input points to what people wrote on GitHub, and holds no copy. A replay reads it from there again."""

import json
import re
from collections.abc import Callable, Collection, Mapping
from itertools import takewhile

from sensorloop.changes.verdicts import Submission
from sensorloop.repository import Repository
from sensorloop.text import without_hidden

_TITLE = "#title"
_SHORTEST = 8
_REFERENCE = re.compile(r"⟦([^⟦⟧]+) (plain|json) (\d+)⟧")


def title_of(item_id: str) -> str:
    """The name of an item's title among texts. Its body, or a comment's, is named by the id alone."""
    return item_id + _TITLE


def current_texts(repository: Repository, names: Collection[str]) -> dict[str, str]:
    """One request for each hundred posts. What was deleted is left out."""
    ids = sorted({name.removesuffix(_TITLE) for name in names})
    posts = repository.posts(ids) if ids else {}
    texts = {name: post.text for name, post in posts.items()} | {title_of(n): post.title for n, post in posts.items()}
    return {name: texts[name] for name in names if name in texts}


def with_references(submission: Submission, texts: Mapping[str, str]) -> Submission:
    forms = {f"{name} {form}": _shown(text, form) for name, text in texts.items() for form in ("plain", "json")}

    def refer(field: str) -> str:
        copies = {name: _longest_start(shown, field) for name, shown in forms.items() if len(shown) >= _SHORTEST}
        for name, copy in sorted(copies.items(), key=lambda found: -len(found[1])):
            field = field.replace(copy, f"⟦{name} {len(copy)}⟧") if copy else field
        return field

    referring = _rewritten(submission, refer)
    return referring if with_texts(referring, texts) == submission else submission


def with_texts(submission: Submission, texts: Mapping[str, str]) -> Submission:
    def copy(found: re.Match[str]) -> str:
        return _shown(texts[found[1]], found[2])[: int(found[3])] if found[1] in texts else found[0]

    return _rewritten(submission, lambda field: _REFERENCE.sub(copy, field))


def _shown(text: str, form: str) -> str:
    plain = without_hidden(text)
    return json.dumps(plain, ensure_ascii=False)[1:-1] if form == "json" else plain


def _longest_start(text: str, field: str) -> str:
    """Tools cut a text at its end."""
    starts = (found.start() for found in re.finditer(re.escape(text[:_SHORTEST]), field))
    pairs = (zip(text, field[start : start + len(text)], strict=False) for start in starts)
    return text[: max((len([*takewhile(lambda pair: pair[0] == pair[1], found)]) for found in pairs), default=0)]


def _rewritten(submission: Submission, change: Callable[[str], str]) -> Submission:
    evidence = [result.model_copy(update={"result": change(result.result)}) for result in submission.evidence]
    fields = {name: change(getattr(submission, name)) for name in ("description", "question", "diagnosis", "facts")}
    return submission.model_copy(update={**fields, "evidence": evidence})
