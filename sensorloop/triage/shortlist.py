"""Which open items a run reads in full, when its budget does not cover them all. It needs no state but the date."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from datetime import datetime
from itertools import chain, zip_longest
from zlib import crc32

from sensorloop.activity.days import DAY
from sensorloop.triage.backlog import ListedItem, kind_of
from sensorloop.triage.rules import Rules

_LATELY = 3 * DAY  # so that a run or two may be missed
_ROTATION_SHARE = 0.25


def shortlist(
    listings: Sequence[ListedItem],
    rules: Rules,
    nudged: Collection[int],
    listed: Collection[int],
    now: datetime,
    most: int,
) -> list[ListedItem]:
    """All of them, the most pressing first. About the first `most` will be read.

    The groups of one rank alternate, so that a long one starves no other.
    """
    day, needs = now.toordinal(), rules.needs
    # A daily shuffle, so that the same items are not always the ones cut off.
    listings = sorted(listings, key=lambda listing: crc32(f"{day} {listing.number}".encode()))
    newest = sorted(listings, key=lambda listing: listing.updated_at, reverse=True)
    waits = {(kind, rule.after_days) for rule in rules.rules for kind in rule.kinds}
    longest = max((days for _, days in waits), default=0) * DAY + _LATELY

    def is_just_past(at: datetime, days: int) -> bool:
        return days * DAY <= now - at < days * DAY + _LATELY

    def is_newly_overdue(listing: ListedItem) -> bool:
        """Most waits begin when an item is opened or last changed."""
        limits = (days for kind, days in waits if kind == kind_of(listing.is_pr))
        return any(is_just_past(at, days) for days in limits for at in (listing.created_at, listing.updated_at))

    pending = [listing for listing in listings if listing.number in nudged]
    pressing = _alternating(
        (listing for listing in listings if listing.number in listed),
        (
            listing
            for listing in pending
            if any(is_just_past(listing.updated_at, days) for days in {0, *needs.pending_days})
        ),
        filter(is_newly_overdue, listings),
    )
    # A power of two, so that the rotation keeps its step while the backlog grows or shrinks.
    period = 1 << int(len(listings) / max(1, most * _ROTATION_SHARE)).bit_length()
    rotation = sorted(listings, key=lambda listing: (listing.number - day) % period)
    todays = [listing for listing in rotation if (listing.number - day) % period == 0]
    others = _alternating(
        pending,
        (listing for listing in newest if now - listing.updated_at < longest),
        (listing for listing in listings if listing.asked & needs.pool),
    )
    first = list(dict.fromkeys(pressing))
    room = max(0, most - len(todays))  # what the pressing ones may take before the rotation has its share
    return list(dict.fromkeys(chain(first[:room], todays, first, others, rotation)))


def _alternating(*groups: Iterable[ListedItem]) -> Iterator[ListedItem]:
    return (listing for row in zip_longest(*groups) for listing in row if listing)
