"""Which of people's texts the agent was shown. The state points to them, and a replay reads them from GitHub again."""

import json
import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from datetime import datetime
from itertools import takewhile
from typing import NamedTuple

from sensorloop.activity.history import Activity
from sensorloop.changes.audits import AuditLog
from sensorloop.changes.ledger import Ledger
from sensorloop.changes.sources import Sources, change_of, hashes, is_quoted_by
from sensorloop.changes.tasks import Task
from sensorloop.changes.verdicts import Submission
from sensorloop.github.trigger import Trigger
from sensorloop.repository import Discussion, Repository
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


_ENOUGH_TO_KNOW_IT = 30  # characters; every tool shows at least this much of a text's start


class Passage(NamedTuple):
    words: str
    sources: dict[str, str]


def texts_in(discussion: Discussion) -> dict[str, str]:
    texts = {remark.id: remark.text for remark in discussion.remarks if remark.id and remark.text}
    item_id = discussion.remarks[0].id
    return texts | ({title_of(item_id): discussion.title} if item_id else {})


def texts_read(
    discussions: Mapping[int, Discussion], shown: Sequence[str], activity: Activity, trigger: Trigger | None
) -> dict[str, str]:
    words = _words(" ".join(shown))
    titled = (item for item in activity.items.values() if item.id and item.title)
    texts = {title_of(item.id): item.title for item in titled if _is_among(item.title, words)}
    for discussion in discussions.values():
        texts |= {name: text for name, text in texts_in(discussion).items() if _is_among(text, words)}
    if trigger and trigger.issue in discussions:
        remarks = discussions[trigger.issue].remarks
        # A request that has been edited already is put down under another text's id, so the next run finds it changed.
        same = (remark for remark in reversed(remarks) if remark.text == trigger.body)
        texts[next(same, remarks[0]).id] = trigger.body
    return texts


def findings_read(ledger: Ledger, sources: Iterable[Sources], shown: Sequence[str]) -> list[Passage]:
    """The earlier findings that the agent was shown, since it may repeat what they quote."""
    words = _words(" ".join(shown))
    said = {task.id: [task.finding, task.reason] for task in ledger.tasks}
    said |= {change_of(task): [task.title] for task in ledger.tasks}
    said |= {decision.id: [decision.text, *decision.other_findings] for decision in ledger.decisions}
    recalled = {entry for entry, texts in said.items() if any(text and _is_among(text, words) for text in texts)}
    return [Passage("\n".join(said[entry]), one.texts) for one in sources for entry in recalled & set(one.entries)]


def entries_in(audits: AuditLog, ledger: Ledger) -> dict[str, datetime]:
    """Whatever holds a model's words, with the time of its run."""
    judged = [*(row for row in audits.rows if row.source != "critique"), *audits.failures]
    entries = {entry.id: entry.at.replace(microsecond=0) for entry in judged}
    entries |= {decision.id: decision.at for decision in ledger.decisions}
    return entries | {task.id: task.created_at for task in ledger.tasks if not task.by_person}


def with_sources(
    audits: AuditLog,
    at: datetime,
    entries: Sequence[str],
    tasks: Iterable[Task],
    texts: Mapping[str, str],
    earlier: Sequence[Passage],
) -> AuditLog:
    """`entries` were written after reading `texts` and the `earlier` findings."""
    read = [*(Passage(text, hashes({name: text})) for name, text in texts.items()), *earlier]
    sources = [Sources(at=at, entries=sorted(entries), texts=_sources_of(read))]
    for task in (task for task in tasks if task.id in entries):
        quoted = _sources_of(one for one in read if is_quoted_by(task, one.words))
        sources += [Sources(at=at, entries=[change_of(task)], texts=quoted)] if quoted else []
    rows = [
        row.model_copy(update={"submission": with_references(row.submission, texts)})
        for row in audits.rows
        if row.id in entries and row.submission
    ]
    return AuditLog(rows=rows, sources=sources).join(audits)


def _sources_of(read: Iterable[Passage]) -> dict[str, str]:
    return {name: hashed for one in read for name, hashed in one.sources.items()}


def _words(text: str) -> str:
    """The same for a text as it was written, as JSON and as Markdown."""
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"\\+[nt]?", " ", text)))


def _is_among(text: str, words: str) -> bool:
    return _words(without_hidden(text))[:_ENOUGH_TO_KNOW_IT] in words
