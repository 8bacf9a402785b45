"""Marks for erasure whatever was written from a text that has since been edited or deleted. It needs no model."""

import logging
import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from sensorloop.activity.history import Activity
from sensorloop.changes.audits import AuditLog
from sensorloop.changes.ledger import Ledger
from sensorloop.changes.sources import Sources, change_of, hashes, is_quoted_by
from sensorloop.changes.tasks import Task
from sensorloop.github.errors import GitHubError
from sensorloop.github.trigger import Trigger
from sensorloop.repository import Discussion, Repository
from sensorloop.state.references import current_texts, title_of, with_references
from sensorloop.state.unsourced import with_sources_found
from sensorloop.text import without_hidden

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


log = logging.getLogger(__name__)

MOST_TEXTS = 500  # five requests
_EDITED = "text that it rested on was edited or deleted on GitHub"
_TOO_MANY = f"only the latest {MOST_TEXTS} texts that the agent read are checked for edits, and it rested on older ones"


def erase_edited(
    audits: AuditLog, ledger: Ledger, activity: Activity, repository: Repository
) -> tuple[AuditLog, list[str]]:
    """Also returns the gap, if GitHub could not be asked. Saving the state carries the erasure into the ledger."""
    try:
        audits = _checked(audits, ledger, activity.now, repository)
        audits = with_sources_found(audits, ledger, activity, repository)
    except GitHubError as error:
        return audits, [f"Text that the state quotes could not be checked for edits, so it stays for now. {error}"]
    return audits, []


def _checked(audits: AuditLog, ledger: Ledger, now: datetime, repository: Repository) -> AuditLog:
    stored = {*entries_in(audits, ledger), *map(change_of, ledger.tasks)}
    names, watched, erased = set[str](), list[Sources](), list[Sources]()
    for sources in (sources for sources in reversed(audits.sources) if sources.texts):
        if stored.isdisjoint(sources.entries) or len(names | sources.texts.keys()) > MOST_TEXTS:
            erased.append(sources.erased(now, _TOO_MANY))
        else:
            names |= sources.texts.keys()
            watched.append(sources)
    current = hashes(current_texts(repository, names))
    erased += [sources.erased(now, _EDITED) for sources in watched if not sources.texts.items() <= current.items()]
    log.info("%d texts were read again; erased: %s", len(names), [sources.entries for sources in erased])
    return audits.join(AuditLog(sources=erased))
