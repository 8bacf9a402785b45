"""launch/install.sh for real, against a private mirror on loopback."""

import base64
import os
import shutil
import ssl
import subprocess
import sys
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from sensorloop.cli import COMMANDS
from tests.action.project import WHEELS

pytestmark = pytest.mark.package

LOGIN = "runner:password"
FELL_BACK = "so pip does"


class Mirror(SimpleHTTPRequestHandler):
    def do_GET(self):
        if self.headers["Authorization"] != f"Basic {base64.b64encode(LOGIN.encode()).decode()}":
            return self.send_error(401)
        if self.path.endswith(".whl"):
            self.server.fetched_by[self.path.split("/")[1]] = self.headers["User-Agent"].partition("/")[0]
        return super().do_GET()


def certify(folder):
    """An authority that no system trusts, and a server's certificate from it."""
    new = ["openssl", "req", "-x509", "-nodes", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:prime256v1"]
    authority = "-subj /CN=authority -keyout ca.key -out ca.pem -addext keyUsage=keyCertSign"
    server = "-subj /CN=mirror -keyout server.key -out server.pem -CA ca.pem -CAkey ca.key"
    server += " -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE"
    for options in (authority, server):
        subprocess.run([*new, *options.split()], cwd=folder, check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(folder / "server.pem", folder / "server.key")
    return context


@pytest.fixture
def mirror(tmp_path):
    """It wants a password and has a certificate of its own, and pip.conf says so."""
    for wheel in WHEELS.glob("*.whl"):
        project = tmp_path / "index" / wheel.name.partition("-")[0].lower().replace("_", "-")
        project.mkdir(parents=True, exist_ok=True)
        (project / wheel.name).symlink_to(wheel)
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Mirror, directory=tmp_path / "index")) as server:
        server.socket, server.fetched_by = certify(tmp_path).wrap_socket(server.socket, server_side=True), {}
        server.socket.listen(128)  # uv opens many connections at once
        index = f"https://{LOGIN}@127.0.0.1:{server.server_port}"
        (tmp_path / "pip.conf").write_text(f"[global]\ncert = {tmp_path}/ca.pem\n[install]\nindex-url = {index}\n")
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def venv(tmp_path):
    return tmp_path / "the venv"


@pytest.fixture
def install(action, tmp_path, venv, mirror):
    def run(code=0, **env):
        given = {"PATH": os.environ["PATH"], "HOME": tmp_path, "PIP_CONFIG_FILE": tmp_path / "pip.conf"}
        command = ["bash", action / "launch/install.sh", venv]
        done = subprocess.run(command, env=given | env, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        assert done.returncode == code, done.stdout
        return done.stdout

    return run


def printed(*command):
    return subprocess.check_output(command, text=True)


def test_uv_follows_pips_settings_and_not_those_of_the_callers_project(install, mirror, venv, slowed, tmp_path):
    (tmp_path / "cwd/uv.toml").write_text("offline = true\n")

    assert FELL_BACK not in install(UV_OFFLINE="1", PIP_REQUIRE_VIRTUALENV="1", PIP_FIND_LINKS=tmp_path / "gone")

    assert mirror.fetched_by.pop("uv") == "pip"
    assert set(mirror.fetched_by.values()) == {"uv"}
    assert "anthropic" not in mirror.fetched_by
    modules = ", ".join(f"sensorloop.cli.{name.replace('-', '_')}" for name in COMMANDS)
    printed(venv / "bin/python", "-I", "-c", f"import {modules}")
    assert "First response to a pull request" in printed(venv / "bin/sensorloop", "run")
    assert printed(venv / "bin/sensorloop", "--version").startswith("sensorloop, version ")


def test_a_later_step_installs_again_only_to_add_the_models_sdk(install, mirror, venv):
    install()
    install(SENSORLOOP_WITH_MODEL="true")
    assert {"anthropic", "boto3", "google-auth"} & set(mirror.fetched_by) == {"anthropic"}

    mirror.fetched_by.clear()
    install()
    install(SENSORLOOP_WITH_MODEL="true")
    assert not mirror.fetched_by


@pytest.mark.parametrize(("cloud", "module"), [("bedrock", "boto3"), ("vertex", "google.auth.transport.requests")])
def test_a_cloud_adds_its_own_sign_in_package_alone(install, mirror, venv, cloud, module):
    install(SENSORLOOP_WITH_MODEL=cloud)

    printed(venv / "bin/python", "-I", "-c", f"import anthropic, {module}")
    assert len({"boto3", "google-auth"} & set(mirror.fetched_by)) == 1
    mirror.fetched_by.clear()
    install()
    install(SENSORLOOP_WITH_MODEL="true")
    assert not mirror.fetched_by


def test_a_mirror_without_uv_is_only_slower(install, venv, tmp_path):
    shutil.rmtree(tmp_path / "index/uv")

    assert FELL_BACK in install()
    assert "--repo" in printed(venv / "bin/sensorloop", "publish", "--help")


@pytest.mark.parametrize("project", ["uv", "click"])
def test_a_replaced_wheel_is_never_installed(install, mirror, venv, tmp_path, project):
    (link,) = (tmp_path / "index" / project).iterdir()
    altered = link.read_bytes()[:-2] + b"\x01\x00!"  # still a valid archive, with a comment
    link.unlink()
    link.write_bytes(altered)

    assert "DO NOT MATCH THE HASHES" in install(code=0 if project == "uv" else 1)
    assert ("uv" in mirror.fetched_by.values()) == (project != "uv")
    assert (venv / "bin/sensorloop").exists() == (project == "uv")


def test_a_python_that_needs_its_library_path_is_given_it_in_later_steps_too(install, venv, tmp_path):
    """As setup-python's builds do on a self-hosted runner."""
    python = tmp_path / "tool/bin/python"
    python.parent.mkdir(parents=True)
    python.write_text(f'#!/bin/sh\ntest -e "${{LD_LIBRARY_PATH%%:*}}/needed" && exec {sys.executable} "$@"\n')
    python.chmod(0o755)
    (tmp_path / "tool/lib").mkdir()
    (tmp_path / "tool/lib/needed").touch()

    install(SENSORLOOP_PYTHON=python)
    (venv / "bin/python").unlink()
    (venv / "bin/python").write_text('#!/bin/sh\nls "${LD_LIBRARY_PATH%%:*}"\n')
    (venv / "bin/python").chmod(0o755)

    assert printed(venv / "bin/sensorloop") == printed(venv / "bin/entrypoint") == "needed\n"
