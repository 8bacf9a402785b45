"""Reads the settings file, and describes it to editors."""

import json
import re
from collections.abc import Iterator, Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from sensorloop.checked_file import MOST_BYTES, CheckedFile, bad_value, unknown_key, unquoted
from sensorloop.errors import SensorloopError
from sensorloop.resources import METRICS
from sensorloop.settings import INPUTS, FileSettings, dashed
from sensorloop.yaml_file import Place

FOLDER = ".github/sensorloop"
PATH = f"{FOLDER}/settings.yml"
SCHEMA = "docs/settings.schema.json"
_KEYS = {dashed(name): name for name in FileSettings.model_fields}
_OF_THE_WORKFLOW = {*map(dashed, INPUTS), "task", "runtime", "dry-run"} - _KEYS.keys()


def settings_name(names: list[str]) -> str | None:
    """The file among those in its folder, in any letter case and with either ending."""
    found = [name for name in names if re.fullmatch(r"settings\.ya?ml", name, re.IGNORECASE)]
    if len(found) > 1:
        raise SensorloopError(f"{FOLDER} holds both {found[0]} and {found[1]}. Keep the settings in {PATH} alone.")
    return next(iter(found), None)


def local_path(checkout: Path) -> Path | None:
    name = settings_name([path.name for path in (checkout / FOLDER).glob("*")])
    return checkout / FOLDER / name if name else None


def read_local(path: Path, checkout: Path) -> FileSettings:
    try:
        with path.open("rb") as file:
            text = file.read(MOST_BYTES + 1).decode(errors="replace")
    except OSError as error:
        raise SensorloopError(f"{path} cannot be read ({error.strerror}). Make it a plain file.") from None
    return load_settings(text, str(path), has_own_metrics=(checkout / FOLDER / "metrics").is_dir())


def load_settings(text: str | None, path: str, has_own_metrics: bool) -> FileSettings:
    """GitHub gives no text for a file that it takes for binary, as one in UTF-16 is."""
    if text is None or "\ufffd" in text:
        raise SensorloopError(f"{path} is not plain UTF-8 text. Save it as UTF-8.")
    file = CheckedFile(text.encode(), path)
    if not isinstance(content := file.content or {}, dict):
        raise file.faulted([((), "Write each setting on a line of its own, as in `target-days: 5`.")])
    mistakes = [*_misplaced(content)]
    given = {_KEYS[key]: value for key, value in content.items() if key in _KEYS and value != ""}
    try:
        settings = FileSettings.model_validate(given)
    except ValidationError as error:
        mistakes += [((key := dashed(str(p["loc"][0])), *p["loc"][1:]), bad_value(key, p)) for p in error.errors()]
        raise file.faulted(mistakes) from None
    if mistakes := [*mistakes, *_unmatchable(settings, has_own_metrics)]:
        raise file.faulted(mistakes)
    return settings


def _misplaced(content: Mapping[str, Any]) -> Iterator[tuple[Place, str]]:
    for key in content:
        if key in _OF_THE_WORKFLOW:  # its value is never shown, since it may be a secret
            yield (key,), f"`{key}` belongs in the workflow. Move it to the `with:` of sensorloop's step."
        elif key in ("rules", "exempt-label", "max-writes"):
            yield (key,), f"`{key}` belongs in .github/triage.yml. Move it there."
        elif key not in _KEYS:
            yield (key,), unknown_key("The file", key, _KEYS)


def _unmatchable(settings: FileSettings, has_own_metrics: bool) -> Iterator[tuple[Place, str]]:
    """Entries that are valid text, but would silently match nothing."""
    for name, entries in settings:
        for n, entry in enumerate(entries if isinstance(entries, tuple) else ()):
            try:
                if re.search(r"; |\$\{\{|^-\S", unquoted(entry)):
                    raise ValueError("write a plain list, as in [first, second]")
                if name == "mute_metrics" and not has_own_metrics and entry.lower() not in (known := _metrics()):
                    near = get_close_matches(entry.lower(), known, 1)
                    raise ValueError(f"there is no such metric; write {near[0] if near else ', or '.join(known)}")
            except ValueError as error:
                yield (dashed(name), n), f"`{dashed(name)}` cannot hold {entry[:60]!r}: {error}."


def _metrics() -> list[str]:
    return sorted(path.stem for path in METRICS.glob("*.py"))


def json_schema() -> dict[str, Any]:
    schema = FileSettings.model_json_schema()
    properties = {dashed(name): about | {"title": dashed(name)} for name, about in schema["properties"].items()}
    for about in properties.values():
        about["type"] = [about["type"], *(["string"] if "items" in about else []), "null"]
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "sensorloop's settings",
        "description": schema["description"],
        "type": ["object", "null"],
        "additionalProperties": False,
        "properties": properties,
    }


if __name__ == "__main__":
    print(json.dumps(json_schema(), indent=2))
