"""What a local server needs: schemas that it can read, and a way to tell that it cut a prompt short."""

import re
from typing import Any

from sensorloop.text import Json

# Tokenizers split text into such pieces first, and make at least one token of each.
_PIECE = re.compile(r"[^\w\n]?[^\W\d]+|\d{1,3}| ?[^\w\s]+\n*|\s+")
_CONTEXT_SIZES = {2**power + spare for power in range(8, 21) for spare in (-1, 0, 1, 2)}
_SMALLEST_REAL_COUNT = 1024  # some gateways report a placeholder


def without_references(schema: Json) -> Json:
    """Ollama loses whatever a `$ref` points to."""

    def inlined(part: Any) -> Any:
        if isinstance(part, list):
            return [inlined(child) for child in part]
        if not isinstance(part, dict):
            return part
        whole = schema["$defs"][part["$ref"].rpartition("/")[2]] | part if "$ref" in part else part
        return {key: inlined(child) for key, child in whole.items() if key not in ("$ref", "$defs")}

    return dict(inlined(schema))


def fewest_tokens(text: str) -> int:
    """Safely under what a tokenizer makes of it."""
    return int(min(0.85 * len(_PIECE.findall(text)), len(text) / 4.5))


def fills_a_context(tokens: int) -> bool:
    """A prompt is cut to the whole context or to half of it, and contexts are mostly powers of two."""
    return tokens in _CONTEXT_SIZES


def is_far_short(read: int, fewest: int) -> bool:
    return read < fewest and (read >= _SMALLEST_REAL_COUNT or fills_a_context(read))
