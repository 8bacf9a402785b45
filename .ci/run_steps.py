"""Prints the `run` steps of composite actions as one script for shellcheck. actionlint reads only workflows."""

import re
import sys
from pathlib import Path

import yaml

for name in sys.argv[1:]:
    for step in yaml.safe_load(Path(name).read_text("utf-8"))["runs"]["steps"]:
        if "run" in step:
            script = re.sub(r"\$\{\{.*?\}\}", "expression", step["run"])
            print(f"# {name}\n(\n{script}\n)")
