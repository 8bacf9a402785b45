"""Entries of the first release, which did not note what the agent had read. Their sources are worked out once."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import datetime

from sensorloop.activity.history import Activity
from sensorloop.changes.audits import AuditLog, AuditRow
from sensorloop.changes.ledger import Ledger
from sensorloop.changes.sources import Sources, change_of
from sensorloop.github.errors import NotFound
from sensorloop.repository import Repository
from sensorloop.state.quotations import (
    current_texts,
    entries_in,
    phrases,
    phrases_stored,
    texts_in,
    title_of,
    with_quotations,
)
from sensorloop.text import without_hidden

_MOST_DISCUSSIONS = 30  # a request each
_WHY = "it may quote text that was edited or deleted on GitHub, and is older than the record of what the agent read"
# All that shows of a reading that was not cited: a quotation, an address, or a word of both letters and digits.
_BORROWED = re.compile(
    r"""["“][^"”\n]{4,}["”]|\S+@\S+\.\w+|https?://\S+|(?<![\w-])(?=[\w-]*\d)(?=[\w-]*[A-Za-z])[\w-]{7,}"""
)
_OUR_OWN = re.compile(r"\w+_\d+d|\d+-[a-z]+|[a-z]+-\d{1,3}")  # acted_on_28d, 14-day, python-3
_REMARK = re.compile(r'"(?:title|text)": "((?:[^"\\]|\\.)*)"')


def with_sources_found(audits: AuditLog, ledger: Ledger, activity: Activity, repository: Repository) -> AuditLog:
    known = {entry for sources in audits.sources for entry in sources.entries}
    runs: dict[datetime, list[str]] = {}
    for entry, at in entries_in(audits, ledger).items():
        if entry not in known:
            runs.setdefault(at, []).append(entry)
    rows = [row for row in reversed(audits.rows) if row.id not in known and row.source != "critique"]
    by_item = _texts_by_item(rows, activity, repository)
    for at, entries in runs.items():
        own = [row for row in rows if row.id in entries]
        texts = {name: text for row in own for number in _cited(row) for name, text in by_item.get(number, {}).items()}
        shown = "\n".join(map(without_hidden, texts.values()))
        lost = [text for text in _quotations(own, ledger, entries) if text not in shown]
        audits = with_quotations(audits, ledger, at, entries, texts)
        changes = [change_of(task) for task in ledger.tasks if task.id in entries]
        erased = [change for change in changes if phrases(lost) & phrases_stored(audits, ledger, [change])]
        # Nothing says where a mention's request, or a side finding, came from.
        erased += entries if lost or any(map(_is_untraceable, own)) else []
        erased += [one.id for one in ledger.decisions if one.id in entries and (one.other_findings or not one.metric)]
        gone = [Sources(at=at, entries=sorted(set(erased))).erased(activity.now, _WHY)] if erased else []
        audits = audits.join(AuditLog(sources=gone))
    return audits


def _is_untraceable(row: AuditRow) -> bool:
    evidence = row.submission.evidence if row.submission else []
    is_cut = any(
        result.call.startswith("read_conversation(") and not result.result.endswith("}") for result in evidence
    )
    return row.source == "mention" or is_cut or any(result.call.startswith("read_ledger(") for result in evidence)


def _cited(row: AuditRow) -> dict[int, bool]:
    """The items whose text the row holds, and whether that is more than the title."""
    items: dict[int, bool] = {}
    for result in row.submission.evidence if row.submission else ():
        if result.call.startswith("read_conversation("):
            items |= dict.fromkeys(map(int, re.findall(r"\d+", result.call)[:1]), True)
        elif result.call.startswith("who_blocks("):
            items = dict.fromkeys(map(int, re.findall(r'"number": (\d+)', result.result)), False) | items
    return items


def _texts_by_item(
    rows: Sequence[AuditRow], activity: Activity, repository: Repository
) -> Mapping[int, dict[str, str]]:
    cited = [pair for row in rows for pair in _cited(row).items()]
    titles = {number: title_of(activity.items[number].id) for number, _ in cited if number in activity.items}
    current = current_texts(repository, list(titles.values()))
    found = {number: {name: current[name]} for number, name in titles.items() if name in current}
    for number in list(dict.fromkeys(number for number, is_whole in cited if is_whole))[:_MOST_DISCUSSIONS]:
        with suppress(NotFound):
            found[number] = texts_in(repository.discussion(number))
    return found


def _quotations(rows: Sequence[AuditRow], ledger: Ledger, entries: Sequence[str]) -> Iterator[str]:
    tasks = [task for task in ledger.tasks if task.id in entries]
    said = [text for task in tasks for text in ("" if task.pull else task.title, task.finding, task.reason)]
    said += [decision.text for decision in ledger.decisions if decision.id in entries]
    for row in rows:
        said += [row.verdict.summary, *(finding.problem for finding in row.verdict.findings)]
        said += [row.submission.description] if row.submission else []
        for result in row.submission.evidence if row.submission else ():
            if result.call.startswith(("read_conversation(", "who_blocks(")):
                yield from (json.loads(f'"{text}"', strict=False) for text in _REMARK.findall(result.result))
    yield from (found.strip('"“”') for found in _BORROWED.findall("\n".join(said)) if not _OUR_OWN.fullmatch(found))
