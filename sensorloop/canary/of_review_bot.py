"""Scores a review bot's comments on a pull request of seeded files."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from pathlib import PurePosixPath

from sensorloop.activity.findings import Tag, bot_name, tag_of
from sensorloop.activity.items import APP_SUFFIX
from sensorloop.canary.scoring import CaseResult, Scorecard, scorecard
from sensorloop.canary.seeds import Seed, SeededFile
from sensorloop.errors import SensorloopError
from sensorloop.git import Snapshot
from sensorloop.github.threads import LineComment
from sensorloop.proposal.verdicts import BLOCKING, ByCritic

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
