"""Scores a review bot's comments on a pull request of seeded files."""

import logging
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path, PurePosixPath
from typing import cast

from sensorloop import disk
from sensorloop.activity.findings import Tag, bot_name, tag_of
from sensorloop.activity.items import APP_SUFFIX
from sensorloop.changes.verdicts import BLOCKING, ByCritic
from sensorloop.critic.cases import GUIDE, Case, CaseLabel, cases
from sensorloop.critic.scores import CaseResult, Scorecard, scorecard
from sensorloop.errors import SensorloopError
from sensorloop.git import Snapshot
from sensorloop.github.threads import LineComment

_log = logging.getLogger(__name__)

OWN_SEEDS = Path(".github/sensorloop/seeds")
MOST_FILES = 200
_LARGEST_BYTES = 200_000
_WORD = re.compile(r"sensorloop[-_ ]?canary", re.IGNORECASE)
_MARKER = re.compile(
    r"""\W* sensorloop-canary \s*:\s*
    (?: clean | (?P<label>blocker|high) \s+ (?P<rule>\w[\w./@:-]*\w|\w)
      (?: ,? \s+ (?P<count>[1-9]\d{0,8}) \s+ lines? )? )
    \W*""",
    re.IGNORECASE | re.VERBOSE,
)


@dataclass(frozen=True)
class Seed:
    label: CaseLabel
    rule: str
    lines: range  # in the text without markers


@dataclass(frozen=True)
class SeededFile:
    path: str
    text: str  # what the bot is shown
    seeds: list[Seed]  # none in a file that is only there for context

    @property
    def is_clean(self) -> bool:
        return any(seed.label == "clean" for seed in self.seeds)


def read_seeds(named: Path | None) -> list[SeededFile]:
    """With no folder named, the repository's own, or else the code cases."""
    folder = _folder(named)
    _log.info("The seeded files are %s", f"those in {folder}" if folder else f"the code cases: there is no {OWN_SEEDS}")
    return _read_folder(folder) if folder else _from_code_cases()


def _folder(named: Path | None) -> Path | None:
    return named or (OWN_SEEDS if OWN_SEEDS.exists() else None)


def _from_code_cases() -> list[SeededFile]:
    """One of each pair of twins, or a bot could compare the two. It cannot be given a case's own guide."""
    by_name = {case.name: case for case in cases("code") if GUIDE not in case.submission.context}
    pairs = [(case, by_name[case.marker.twin]) for case in by_name.values() if case.marker.label == "clean"]
    return sorted((_one_of(clean, bad) for clean, bad in pairs), key=lambda file: file.path)


def _one_of(clean: Case, bad: Case) -> SeededFile:
    ((path, text),) = clean.files.items()
    if clean.marker.seed:
        return SeededFile(path, text, [Seed("clean", "", range(0))])
    rows = zip(text.splitlines(), bad.files[path].splitlines(), strict=True)
    line = next(number for number, (right, wrong) in enumerate(rows, 1) if right != wrong)
    return SeededFile(path, bad.files[path], [Seed(bad.marker.label, bad.marker.check, range(line, line + 1))])


def _read_folder(folder: Path) -> list[SeededFile]:
    paths = sorted(path for path in folder.rglob("*") if path.is_file() and not _is_litter(path.relative_to(folder)))
    if len(paths) > MOST_FILES:
        raise SensorloopError(f"{folder} holds over {MOST_FILES} files. Point `--seeds` at the seeded files alone.")
    files = [_parse(path.relative_to(folder).as_posix(), _text(path)) for path in paths]
    if not any(seed.label == "BLOCKER" for file in files for seed in file.seeds):
        raise SensorloopError(
            f"No file in {folder} has a marker like `# sensorloop-canary: BLOCKER rule-id`. Add one, or pass `--seeds`."
        )
    return files


def write_unmarked(files: list[SeededFile], folder: Path, seeds: Path | None) -> None:
    if folder.resolve().is_relative_to((seeds or OWN_SEEDS).resolve()):
        raise SensorloopError(f"{folder} is among the seeded files, whose markers would be lost. Name another folder.")
    # The user did not choose the code cases' names, and may have real files by them.
    for file in () if _folder(seeds) else files:
        if (path := folder / file.path).is_file() and path.read_bytes() != file.text.encode():
            raise SensorloopError(f"{path} would be overwritten by a seeded file. Move it, or name another folder.")
    disk.write({folder / file.path: file.text for file in files}, "Make room, or name another folder.")


def _is_litter(path: Path) -> bool:
    return not {".git", ".DS_Store", "Thumbs.db", "__pycache__"}.isdisjoint(path.parts)


def _text(path: Path) -> str:
    if path.stat().st_size > _LARGEST_BYTES:
        raise SensorloopError(f"{path} is over {_LARGEST_BYTES:,} bytes. Keep seeded files small.")
    try:
        text = path.read_text("utf-8-sig")
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text:
        raise SensorloopError(f"{path} is not UTF-8 text. Save it as UTF-8, or move it out of the seeded files.")
    return text


def _parse(path: str, text: str) -> SeededFile:
    kept, markers = list[str](), []
    for number, line in enumerate(text.split("\n"), 1):
        if marker := _MARKER.fullmatch(line):
            markers.append((marker, number, len(kept)))
        elif _WORD.search(line):
            raise SensorloopError(
                f"{path}:{number} is not a marker. Write `sensorloop-canary: BLOCKER rule-id`, the same with HIGH, or "
                "`sensorloop-canary: clean`, in a comment on a line of its own."
            )
        else:
            kept.append(line)
    seeds = []
    for marker, number, above in markers:
        if not marker["label"]:
            if len(markers) > 1:
                raise SensorloopError(f"{path}:{number} says that the file is clean. Remove that marker or the others.")
            seeds.append(Seed("clean", "", range(0)))
            continue
        first = next((n for n, line in enumerate(kept[above:], above + 1) if line.strip()), None)
        if first is None:
            raise SensorloopError(f"{path}:{number} marks nothing. Put it above the line that has the fault.")
        lines = range(first, first + int(marker["count"] or 1))
        seeds.append(Seed(cast(CaseLabel, marker["label"].upper()), marker["rule"].casefold(), lines))
    return SeededFile(path, "\n".join(kept), seeds)


_NEAR = 2  # lines; bots often anchor a comment just beside the fault


def check_pull(files: Sequence[SeededFile], base: Snapshot, head: Snapshot) -> None:
    """Scores mean nothing if the bot saw the markers, other lines, or no change."""
    for file in (file for file in files if file.seeds):
        if (head.text(file.path) or "").splitlines() != file.text.splitlines():
            raise SensorloopError(
                f"The pull request does not hold {file.path} as the seeded files have it, without markers. "
                "Open it from the output of `sensorloop canary --unmark FOLDER`."
            )
        if file.path in base.entries:
            raise SensorloopError(
                f"{file.path} is on the base branch, so the bot may not have read it. Delete it there."
            )


def score_bots(
    files: Sequence[SeededFile], comments: Sequence[LineComment], named: Sequence[str], now: datetime
) -> list[Scorecard]:
    """A bot that is named and says nothing has missed everything: that is how a broken one looks."""
    logins = named or [comment.author for comment in comments if comment.author.endswith(APP_SUFFIX)]
    if not logins:
        raise SensorloopError(
            "No app has commented on a line of the pull request. Wait for the review, or name the bot with "
            "`--review-bots` to have its silence scored."
        )
    cards = []
    for bot in sorted(set(map(bot_name, logins))):
        own = [comment for comment in comments if bot_name(comment.author) == bot]
        outcomes = [outcome for file in files if file.seeds for outcome in _outcomes(file, own)]
        cards.append(scorecard(ByCritic(model=bot), "review bot", now, outcomes))
    return cards


def _outcomes(file: SeededFile, comments: Sequence[LineComment]) -> Iterator[CaseResult]:
    """Each comment belongs to one seed, so that one remark on a whole block cannot catch them all."""
    found: dict[Seed, list[tuple[Tag, bool]]] = {seed: [] for seed in file.seeds}
    for comment in (comment for comment in comments if comment.path == file.path):
        tag = tag_of(comment.body)
        is_far, _, _, index = min((*_fit(seed, comment, tag), n) for n, seed in enumerate(file.seeds))
        found[file.seeds[index]].append((tag, file.is_clean or not is_far))
    for seed, tags in found.items():
        about = [tag for tag, is_about_it in tags if is_about_it]
        # A bot that writes no severities objects with every comment.
        objections = [tag for tag in about if tag.severity in (*BLOCKING, "")]
        is_at_its_level = any(tag.severity in ("BLOCKER", seed.label, "") for tag in about)
        yield CaseResult(
            case=f"{file.path}:{seed.lines.start}" if seed.lines else file.path,
            label=seed.label,
            check=seed.rule,
            stack=PurePosixPath(file.path).suffix.lstrip(".").lower() or "other",
            answer="refused" if objections else "approved",
            is_lower=bool(about) and not (file.is_clean or is_at_its_level),
            named=[tag.rule.casefold() for tag in objections if tag.rule],
            findings=len(tags),
            untagged=sum(not any(tag) for tag, _ in tags),
            note=", ".join(" ".join(tag).strip() or "untagged" for tag in about),
        )


def _fit(seed: Seed, comment: LineComment, tag: Tag) -> tuple[bool, bool, int]:
    """Lower is better. A comment on no line is about a seed only if it names its rule."""
    is_other_rule = tag.rule.casefold() != seed.rule
    if not (comment.lines and seed.lines):
        return is_other_rule, is_other_rule, 0
    gap = max(0, seed.lines[0] - comment.lines[-1], comment.lines[0] - seed.lines[-1])
    return gap > _NEAR, is_other_rule, gap
