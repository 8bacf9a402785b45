"""The release workflow's script, on a real repository, with a `gh` that only prints its arguments."""

import os
import subprocess
from pathlib import Path

import pytest

from tests.action.project import ROOT, load

SCRIPT = load(ROOT / ".github/workflows/release.yml")["jobs"]["move-major-tag"]["steps"][-1]["run"]


@pytest.mark.parametrize(
    ("version", "tag", "others", "code", "printed"),
    [
        ("1.0.0", "v1.0.0", [], 0, "repos/acme/loop/git/refs -f ref=refs/tags/v1 "),
        ("1.10.0", "v1.10.0", ["v1", "v1.9.0", "v1.11.0-rc1", "v2.0.0"], 0, "PATCH repos/acme/loop/git/refs/tags/v1 "),
        ("1.9.1", "v1.9.1", ["v1", "v1.10.0"], 0, "v1 stays where it is"),
        ("1.0.0", "v1.0.1", [], 1, "the version in pyproject.toml"),
        ("1.0.0", "1.0.0", [], 1, "the version in pyproject.toml"),
    ],
)
def test_the_major_tag_moves_only_forward(version, tag, others, code, printed):
    Path("pyproject.toml").write_text(f'version = "{version}"\n')
    git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.com"]
    for command in (
        ["init", "-q"],
        ["commit", "-qm", "Release", "--allow-empty"],
        *(["tag", t] for t in [tag, *others]),
    ):
        subprocess.run([*git, *command], check=True)

    env = {"PATH": os.environ["PATH"], "TAG": tag, "GITHUB_REPOSITORY": "acme/loop"}
    script = f'gh() {{ echo "$@"; }}\n{SCRIPT}'
    done = subprocess.run(["bash", "-eo", "pipefail", "-c", script], env=env, capture_output=True, text=True)

    assert done.returncode == code
    assert printed in done.stdout
