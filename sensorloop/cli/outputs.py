"""A step's outputs, when it runs in Actions."""

import os
from collections.abc import Mapping
from pathlib import Path
from secrets import token_hex


def set_outputs(values: Mapping[str, str]) -> None:
    if path := os.environ.get("GITHUB_OUTPUT"):
        end = token_hex()  # no value can hold it
        with Path(path).open("a", encoding="utf-8") as file:
            file.writelines(f"{name}<<{end}\n{value}\n{end}\n" for name, value in values.items())
