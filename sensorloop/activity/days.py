"""Whole UTC days."""

from datetime import UTC, date, datetime, time, timedelta
from typing import Annotated

from pydantic import GetPydanticSchema
from pydantic_core import core_schema

# A stored time. pydantic would give it a UTC of its own, and two such zones take thirty times as long to compare.
Moment = Annotated[
    datetime,
    GetPydanticSchema(
        lambda kind, handler: core_schema.json_or_python_schema(
            core_schema.no_info_after_validator_function(datetime.fromisoformat, core_schema.str_schema()),
            handler(kind),
            serialization=core_schema.simple_ser_schema("datetime"),
        )
    ),
]
DAY = timedelta(days=1)
WEEK = timedelta(days=7)
YEAR = timedelta(days=365)
SATURDAY = 5


def start_of(day: date) -> datetime:
    return datetime.combine(day, time(), UTC)


def end_of(day: date) -> datetime:
    """The first moment that no longer belongs to the day."""
    return start_of(day + DAY)


def after_working_days(start: datetime, days: int) -> datetime:
    """When so many days have passed, on a clock that stands still on Saturdays and Sundays."""
    monday = start_of(start.date() - start.weekday() * DAY)
    weeks, rest = divmod(min(start - monday, SATURDAY * DAY) + days * DAY, SATURDAY * DAY)
    return monday + 7 * weeks * DAY + rest


def span(first: date, last: date) -> list[date]:
    return [first + DAY * n for n in range((last - first).days + 1)]


def days_ending(last: date, count: int) -> list[date]:
    return span(last - DAY * (count - 1), last)


def week_ends(last: date, weeks: int) -> list[date]:
    """The last day of each of so many weeks, the oldest first."""
    return days_ending(last, 7 * weeks)[6::7]


def hours(length: timedelta) -> float:
    return length / timedelta(hours=1)


def spoken(day: date, today: date) -> str:
    """Such as "12 May", with the year only where it could be mistaken."""
    return f"{day.day} {day:%B}" + (f" {day.year}" if abs(today - day) > 300 * DAY else "")
