"""A first settings file, with what the repository's labels and latest comments suggest."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from datetime import datetime

from sensorloop.activity.items import Item, plain
from sensorloop.activity.labels import holds_words, says_author
from sensorloop.activity.people import People
from sensorloop.settings import FileSettings, dashed
from sensorloop.settings_file import SCHEMA
from sensorloop.setup import render
from sensorloop.setup.pin import Pin

Guesses = Mapping[str, Mapping[str, str]]  # by setting: each name, and why it may belong there

# Each must match all of a label, or all that follows a prefix such as `status:` or `S-`.
_NEEDS = "(needs?|requires?|awaiting|pending|waiting (for|on))"
_WANTED = "(more )?(info|information|details|repro|reproduction|reproducer|clarification)"
_PERSON = "(the )?(author|op|reporter|submitter|contributor|user|customer)"
_MEANINGS = {
    "author_labels": (
        rf"{_NEEDS} ({_WANTED}|changes|{_PERSON}( (feedback|response|reply|input|action))?)"
        rf"|(awaiting|waiting (for|on)) (response|reply)|({_WANTED}|changes) (needed|requested|required)",
        "it reads as a request to the author",
    ),
    "approved_labels": ("approved|ready (to|for) merge", "it reads as an approval"),
    "hold_labels": (
        rf"hold|postponed|deferred|paused|icebox|won t fix|don ?t merge|dnm|{_NEEDS} (upstream|other|dependency)",
        "it reads as a hold",
    ),
    "merged_labels": ("landed|(externally|manually) merged|merged( (externally|manually))?", "it reads as a merge"),
}
_PREFIX = re.compile(r"^.*[:/]|^[A-Z]-|^status\W", re.IGNORECASE)
_NAME_OF_A_BOT = re.compile(r"(?i:[-_](ro)?bot)$|[a-z]Bot$")
_FEWEST_COMMENTS = 3


def guesses_from(labels: Iterable[str], items: Collection[Item], now: datetime) -> Guesses:
    guesses: dict[str, dict[str, str]] = {name: {} for name in _MEANINGS}
    for label in sorted(labels):
        words = " ".join(re.findall(r"[^\W_]+", _PREFIX.sub("", label).casefold()))
        for name, (pattern, why) in _MEANINGS.items():
            if re.fullmatch(pattern, words) and not _is_default(name, label):
                guesses[name][label] = why
    return {name: found for name, found in (guesses | {"ignore_users": _bots(items, now)}).items() if found}


def _is_default(name: str, label: str) -> bool:
    defaults = getattr(FileSettings(), name)
    if name == "author_labels":
        return says_author(label, defaults)
    return any(holds_words(label, words) if name == "hold_labels" else label.casefold() == words for words in defaults)


def _bots(items: Collection[Item], now: datetime) -> dict[str, str]:
    """Those with a user's account. An app needs no setting."""
    prompt = People.of(items, now, (), ()).guessed
    comments = Counter(event.actor for item in items for event in item.events if event.kind == "comment")
    return {
        login: "it answers as promptly as a machine" if plain(login) in prompt else "it is named like a bot"
        for login, number in sorted(comments.items())
        if plain(login) in prompt or (number >= _FEWEST_COMMENTS and _NAME_OF_A_BOT.search(login))
    }


def settings_text(pin: Pin, guesses: Guesses) -> str:
    fields = FileSettings.model_fields.items()
    return render(
        "settings.yml.j2",
        schema=pin.address_of(SCHEMA),
        settings=[(dashed(name), field.description, field.default, guesses.get(name)) for name, field in fields],
    )
