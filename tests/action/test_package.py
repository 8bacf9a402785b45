"""Fresh installs, each run outside the checkout."""

import zipfile
from pathlib import Path

import pytest

from sensorloop.cli import COMMANDS
from tests.action.project import call, export, installed, wheel_of

pytestmark = pytest.mark.package


def demo_after_installing(requirement, venv):
    installed(requirement, venv)
    modules = ", ".join(f"sensorloop.cli.{name.replace('-', '_')}" for name in COMMANDS)
    call(venv / "bin/python", "-I", "-c", f"import anthropic, {modules}")
    return call(venv / "bin/sensorloop", "demo")


def test_the_wheel_holds_one_package_and_runs_the_demo(action, tmp_path):
    wheel = wheel_of(action, tmp_path)
    names = zipfile.ZipFile(wheel).namelist()

    assert {name.partition("/")[0] for name in names if ".dist-info/" not in name} == {"sensorloop"}
    for folder in ("metrics", "prompts", "sensorloop"):
        within = "" if folder == "sensorloop" else "sensorloop/bundled/"
        sources = (path for path in (action / folder).rglob("*") if path.is_file() and path.suffix != ".pyc")
        assert {f"{within}{path.relative_to(action)}" for path in sources} <= set(names)
    assert "First response to a pull request" in demo_after_installing(wheel, tmp_path / "venv")


def test_an_install_from_a_git_url_runs_the_demo_and_pins_its_own_commit(tmp_path, monkeypatch):
    source = export(tmp_path / "source")
    git = ("git", "-C", source, "-c", "user.name=Test", "-c", "user.email=test@example.com")
    call(*git, "init", "--quiet")
    call(*git, "add", ".")
    call(*git, "commit", "--quiet", "--no-gpg-sign", "--message", "Everything")

    call(*git, "tag", "v1.2.0")
    url = "https://github.com/acme/sensorloop"
    local = {"GIT_CONFIG_COUNT": "1", "GIT_CONFIG_KEY_0": f"url.{source.as_uri()}.insteadOf", "GIT_CONFIG_VALUE_0": url}
    for name, value in (local | {"GIT_ALLOW_PROTOCOL": "file"}).items():
        monkeypatch.setenv(name, value)

    assert "First response to a pull request" in demo_after_installing(f"git+{url}@v1.2.0", tmp_path / "venv")
    call(tmp_path / "venv/bin/sensorloop", "init")
    pin = f"acme/sensorloop@{call(*git, 'rev-parse', 'HEAD').strip()} # v1.2.0"
    assert f"uses: {pin}\n" in Path(".github/workflows/sensorloop.yml").read_text()
