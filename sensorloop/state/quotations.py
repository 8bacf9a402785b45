"""What the state took from people's texts. An input only points to them, and a replay reads them from GitHub again."""

import json
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from functools import cache
from itertools import takewhile

from pydantic_core import to_jsonable_python

from sensorloop.activity.history import Activity
from sensorloop.changes.audits import AuditLog
from sensorloop.changes.ledger import Ledger, entry_id
from sensorloop.changes.sources import Sources, change_of, hashes
from sensorloop.changes.verdicts import Submission
from sensorloop.github.trigger import Trigger
from sensorloop.repository import Discussion, Repository
from sensorloop.resources import PROMPTS
from sensorloop.text import without_hidden, without_invisible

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
_RUN_OF_WORDS = 4
_SHORTEST_WORD, _PIECE = 4, 8  # a longer word is known by its pieces, since a key may be quoted in part
_WORD = re.compile(r"[\u0e00-\u0eff\u3040-\u9fff]|[^\W_\u0e00-\u0eff\u3040-\u9fff]+")  # some scripts have no spaces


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


def entries_in(audits: AuditLog, ledger: Ledger) -> dict[str, datetime]:
    """Whatever holds a model's words, with the time of its run."""
    judged = [*(row for row in audits.rows if row.source != "critique" and not row.why_erased), *audits.failures]
    entries = {entry.id: entry.at.replace(microsecond=0) for entry in judged}
    entries |= {decision.id: decision.at for decision in ledger.decisions}
    return entries | {task.id: task.created_at for task in ledger.tasks if not (task.by_person or task.is_suggestion)}


def with_quotations(
    audits: AuditLog, ledger: Ledger, at: datetime, entries: Sequence[str], texts: Mapping[str, str]
) -> AuditLog:
    """Notes what `entries` took from `texts`, or from earlier entries' texts by repeating a finding."""
    rows = [
        row.model_copy(update={"submission": with_references(row.submission, texts)})
        for row in audits.rows
        if row.id in entries and row.submission
    ]
    audits, offered = AuditLog(rows=rows).join(audits), phrases(texts.values())

    def sources_of(entries: Sequence[str]) -> Sources:
        said = phrases_stored(audits, ledger, entries)
        repeated = [one for one in audits.sources if one.texts and (one.quoted is None or said & set(one.quoted))]
        read = {name: hashed for one in repeated for name, hashed in one.texts.items()} | hashes(texts)
        quoted = said & offered.union(*(one.quoted or () for one in repeated))
        is_known = all(one.quoted is not None for one in repeated)
        return Sources(at=at, entries=sorted(entries), texts=read, quoted=sorted(quoted) if is_known else None)

    changes = (sources_of([change_of(task)]) for task in ledger.tasks if task.id in entries)
    return AuditLog(sources=[sources_of(entries), *(one for one in changes if one.quoted != [])]).join(audits)


def phrases_stored(audits: AuditLog, ledger: Ledger, entries: Collection[str]) -> set[str]:
    """Of all that a model wrote or was shown in these entries, apart from what our own prompts say."""
    said: list[object] = [failure.reason for failure in audits.failures if failure.id in entries]
    said += [[row.subject, row.verdict, row.submission] for row in audits.rows if row.id in entries]
    said += [[decision.text, decision.other_findings] for decision in ledger.decisions if decision.id in entries]
    for task in ledger.tasks:
        if task.id in entries:
            said += [task.finding, task.reason, task.facts, task.proposal and task.proposal.content.change]
        if task.id in entries or change_of(task) in entries:
            added = [line for line in task.patch.splitlines() if line.startswith("+")]
            said += [task.title, task.branch.rpartition("/")[2], added]
    return phrases(_strings(to_jsonable_python(said))) - _our_phrases()


def phrases(texts: Iterable[str]) -> set[str]:
    """A hash of each word, and of each run of a few."""
    found = set[str]()
    for text in texts:
        words = _words(without_invisible(text)).casefold().split()
        found.update(" ".join(words[n : n + _RUN_OF_WORDS]) for n in range(len(words) - _RUN_OF_WORDS + 1))
        long = (word for word in words if len(word) >= _SHORTEST_WORD)
        found.update(word[n : n + _PIECE] for word in long for n in range(max(1, len(word) - _PIECE + 1)))
    return set(map(entry_id, found))


@cache
def _our_phrases() -> set[str]:
    return phrases(path.read_text("utf-8") for path in PROMPTS.glob("*/*.md"))


def _strings(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield _REFERENCE.sub("", value)
    elif isinstance(value, list | dict):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _strings(part)


def _words(text: str) -> str:
    """The same for a text as it was written, as JSON and as Markdown."""
    return " ".join(_WORD.findall(re.sub(r"\\+[nt]?", " ", text)))


def _is_among(text: str, words: str) -> bool:
    return _words(without_hidden(text))[:_ENOUGH_TO_KNOW_IT] in words
