"""Fresh installs, each run outside the checkout."""

import os
import subprocess
import sys
import zipfile

import pytest

from sensorloop.cli import COMMANDS
from tests.action.project import WHEELS, export

pytestmark = pytest.mark.package


def call(*command):
    env = os.environ | {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(WHEELS), "PIP_CONFIG_FILE": os.devnull}
    return subprocess.run(command, env=env, check=True, stdout=subprocess.PIPE, text=True).stdout


def demo_after_installing(requirement, venv):
    call(sys.executable, "-m", "venv", venv)
    call(venv / "bin/pip", "install", "--quiet", "--no-compile", requirement)
    modules = ", ".join(f"sensorloop.cli.{name.replace('-', '_')}" for name in COMMANDS)
    call(venv / "bin/python", "-I", "-c", f"import anthropic, {modules}")
    return call(venv / "bin/sensorloop", "demo")


def test_the_wheel_holds_one_package_and_runs_the_demo(action, tmp_path):
    call(sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", "--wheel-dir", tmp_path, action)
    (wheel,) = tmp_path.glob("*.whl")
    names = zipfile.ZipFile(wheel).namelist()

    assert {name.partition("/")[0] for name in names if ".dist-info/" not in name} == {"sensorloop"}
    for folder in ("metrics", "prompts", "sensorloop"):
        within = "" if folder == "sensorloop" else "sensorloop/bundled/"
        sources = (path for path in (action / folder).rglob("*") if path.is_file() and path.suffix != ".pyc")
        assert {f"{within}{path.relative_to(action)}" for path in sources} <= set(names)
    assert "First response to a pull request" in demo_after_installing(wheel, tmp_path / "venv")


def test_an_install_from_a_git_url_runs_the_demo(tmp_path):
    source = export(tmp_path / "source")
    git = ("git", "-C", source, "-c", "user.name=Test", "-c", "user.email=test@example.com")
    call(*git, "init", "--quiet")
    call(*git, "add", ".")
    call(*git, "commit", "--quiet", "--no-gpg-sign", "--message", "Everything")

    assert "First response to a pull request" in demo_after_installing(f"git+{source.as_uri()}", tmp_path / "venv")
