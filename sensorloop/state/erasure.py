"""Marks for erasure whatever holds words that have since been edited away or deleted. It needs no model."""

import logging
from datetime import datetime

from sensorloop.activity.history import Activity
from sensorloop.changes.audits import AuditLog
from sensorloop.changes.ledger import Ledger
from sensorloop.changes.sources import Sources, change_of, hashes
from sensorloop.github.errors import GitHubError
from sensorloop.repository import Repository
from sensorloop.state.quotations import current_texts, entries_in, phrases, phrases_stored
from sensorloop.state.unsourced import with_sources_found

log = logging.getLogger(__name__)

MOST_TEXTS = 500  # five requests
_EDITED = "words that it quoted were edited or deleted on GitHub"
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
    texts = current_texts(repository, names)
    unchanged, learnt = hashes(texts).items(), list[Sources]()
    for sources in watched:
        is_changed = not sources.texts.items() <= unchanged
        if not is_changed and sources.quoted is not None:
            continue
        left = phrases(texts[name] for name in sources.texts if name in texts)
        if not is_changed:  # noted by a version that kept only each text's hash
            quoted = sorted(left & phrases_stored(audits, ledger, sources.entries))
            learnt.append(sources.model_copy(update={"quoted": quoted}))
        elif sources.quoted is None or not left.issuperset(sources.quoted):
            erased.append(sources.erased(now, _EDITED))
    log.info("%d texts were read again; erased: %s", len(names), [sources.entries for sources in erased])
    return audits.join(AuditLog(sources=[*learnt, *erased]))
