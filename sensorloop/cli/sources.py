"""The options that say which repositories to read, shared by `dashboard`, `inbox` and `digest`."""

import re
from collections.abc import Callable
from dataclasses import dataclass, fields
from functools import wraps
from pathlib import Path
from typing import Any

import click

from sensorloop.activity.acted_on import COUNTED_DAYS
from sensorloop.cli import terminal
from sensorloop.cli.options import Command, with_repo, with_settings, with_token
from sensorloop.cli.terminal import progress_bars
from sensorloop.errors import SensorloopError
from sensorloop.report.org.member import Member
from sensorloop.report.org.organisation import MOST_DAYS, Organisation
from sensorloop.report.org.registry import Registration, entry_of, read_registry
from sensorloop.report.org.states import StateReader, distinct, for_anyone
from sensorloop.settings import Settings
from sensorloop.state.files import MANIFEST
from sensorloop.state.store import Store


def owner_name(_: click.Context, __: click.Parameter, name: str | None) -> str | None:
    if name is not None and not re.fullmatch(r"\w[\w.-]*", name, re.ASCII):
        raise click.BadParameter("write the organisation's login, as it is in its address")
    return name


def _entries(_: click.Context, __: click.Parameter, names: tuple[str, ...]) -> list[Registration]:
    entries = [entry for name in names if (entry := entry_of(name))]
    if len(entries) < len(names):
        raise click.BadParameter("write it as OWNER/NAME, and repeat the option for each repository")
    return entries


_SOURCES = (
    click.option("--registry", type=click.Path(path_type=Path), help="A file that lists repositories."),
    click.option("--org", callback=owner_name, help="Every repository of this owner that runs sensorloop."),
    click.option("--repo", "repos", multiple=True, callback=_entries, help="OWNER/NAME. May be repeated."),
    click.option(
        "--state",
        "folders",
        multiple=True,
        type=click.Path(file_okay=False, path_type=Path),
        help="A state folder, or a folder of them. May be repeated.",
    ),
    click.option("--public-only", is_flag=True, help="Leave private repositories out."),
)
private_option = click.option(
    "--allow-private", is_flag=True, help="I have checked who can see the page: show private repositories on it."
)


@dataclass(frozen=True)
class OrgOptions:
    registry: Path | None
    org: str | None
    repos: list[Registration]
    folders: tuple[Path, ...]
    public_only: bool

    def read(self, settings: Settings, shows_private: bool, days: int = COUNTED_DAYS) -> Organisation:
        with progress_bars() as progress:
            entries, folders = self._chosen(settings)
            reader = StateReader(with_token(settings) if entries or self.org else settings, progress)
            members = [*reader.from_folders(folders), *reader.from_entries(entries)]
            members += reader.from_owner(self.org) if self.org else ()
        if not (members := distinct(members)):
            raise SensorloopError(
                f"No repository of {self.org} that this token can see runs sensorloop. Check the token's access."
            )
        if len(members) == 1 and self.folders and members[0].problem and not (entries or self.org):
            raise SensorloopError(
                f"{self.folders[0]} cannot be read. {members[0].problem} Pass the `--state` folder of `sensorloop run`."
            )
        if self.public_only or not shows_private:
            members = for_anyone(members, leave_out_private=self.public_only)
        if not members:
            raise SensorloopError(
                "All of these repositories are private, so `--public-only` leaves none. Where only the right people "
                "can see the result, leave it out, and for a page pass `--allow-private`, as the example "
                "hub-private.yml does."
            )
        organisation = Organisation(members, reader.now, days=days)
        _report_unreadable(organisation)
        return organisation

    def _chosen(self, settings: Settings) -> tuple[list[Registration], tuple[Path, ...]]:
        """With no source named, this checkout's own state, or else its repository's."""
        listed = read_registry(self.registry) if self.registry else []
        if listed or self.org or self.repos or self.folders:
            return [*listed, *self.repos], self.folders
        if self.registry:
            raise SensorloopError(f"{self.registry} lists no repository. Write one OWNER/NAME a line.")
        if ((folder := Store.of(settings).folder) / MANIFEST).exists():
            return [], (folder,)
        return [Registration(with_repo(settings).repo)], ()


def with_sources(command: Command) -> Command:
    """Pass the command `Settings` and `OrgOptions` in place of their options."""

    @wraps(command)
    def call(settings: Settings, **options: Any) -> None:
        command(settings, OrgOptions(*(options.pop(field.name) for field in fields(OrgOptions))), **options)

    decorated = with_settings("now", "github_token")(call)
    for option in reversed(_SOURCES):
        decorated = option(decorated)
    return decorated


def _report_unreadable(organisation: Organisation) -> None:
    """Some are a warning, and all are an error. A log can be public, so only public repositories are named."""
    unreadable = organisation.having("unreadable")
    is_lone = len(organisation.members) == 1
    for member in unreadable:
        terminal.annotate("warning", _why(member, is_lone))
    if len(unreadable) == len(organisation.members):
        raise SensorloopError("No repository's state could be read, so nothing was written.")


def _why(member: Member, is_lone: bool) -> str:
    if member.name and (member.is_private is False or is_lone):
        return f"{member.name} cannot be read. {member.problem}"
    return f"A repository cannot be read. {'The result names it.' if member.name else member.problem}"


def days_option(default: int) -> Callable[[Command], Command]:
    return click.option(
        "--days",
        type=click.IntRange(1, MOST_DAYS),
        default=default,
        show_default=True,
        help="The period for findings acted on and, in a digest, for results and alarms that ended.",
    )


def page_option(default: str) -> Callable[[Command], Command]:
    return click.option(
        "--out", type=Path, default=f".sensorloop/{default}", show_default=True, help="An .html file, or a folder."
    )
