"""A file of canary results, one line of JSON each."""

from pathlib import Path

from pydantic import ValidationError

from sensorloop.canary.scoring import Scorecard
from sensorloop.errors import SensorloopError
from sensorloop.ledger.audits import CanaryResult
from sensorloop.text import Secrets


class ResultsFile:
    def __init__(self, path: Path) -> None:
        """Opens the file at once, so that a fault shows before any token is spent."""
        self._path = path
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("a+", encoding="utf-8") as file:
                file.seek(0)
                text = file.read().removeprefix("\ufeff")
        except (OSError, UnicodeDecodeError) as error:
            raise SensorloopError(f"{path} cannot be used ({error}). Name a UTF-8 file that can be written.") from None
        self._is_line_open = bool(text) and not text.endswith("\n")
        self.results = [self._parse(line, n) for n, line in enumerate(text.split("\n"), 1) if line.strip()]

    def append(self, cards: list[Scorecard], secrets: Secrets) -> None:
        lines = [card.model_dump_json(exclude={"outcomes": {"__all__": {"verdict", "note"}}}) + "\n" for card in cards]
        with self._path.open("a", encoding="utf-8") as file:
            file.write("\n" * self._is_line_open + secrets.redact("".join(lines)))
        self.results += [card.result for card in cards]

    def _parse(self, line: str, number: int) -> CanaryResult:
        try:
            return CanaryResult.model_validate_json(line)
        except ValidationError:
            raise SensorloopError(
                f"{self._path}:{number} is not a canary result. Delete that line, or pass another `--history` file."
            ) from None
