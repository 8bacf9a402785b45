"""Fills a virtual environment from hashed files in requirements/, and points it at this copy of sensorloop.

pip fetches uv, which is many times faster and fetches the rest. Only the standard library may be imported here.
"""

import argparse
import ast
import compileall
import os
import shlex
import subprocess
import sys
import sysconfig
import tomllib
import venv
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).resolve().parents[1]
# Wheels only: building a source package would fetch build tools that no hash covers.
HASHED = ["--quiet", "--require-hashes", "--no-deps", "--only-binary", ":all:"]
PIP_INSTALL = ["install", *HASHED, "--disable-pip-version-check", "--no-cache-dir", "--no-compile", "--no-user"]
PIP_INSTALL += ["--root-user-action=ignore"]
# uv reads none of pip's settings. They go to it as variables, since an index's address may hold a password.
VARIABLE_FOR_UV = {
    "index-url": "UV_INDEX_URL",
    "extra-index-url": "UV_EXTRA_INDEX_URL",
    "trusted-host": "UV_INSECURE_HOST",
    "cert": "SSL_CERT_FILE",
    "client-cert": "SSL_CLIENT_CERT",
    "proxy": "HTTPS_PROXY",
    "timeout": "UV_HTTP_TIMEOUT",
    "default-timeout": "UV_HTTP_TIMEOUT",
}


def install(folder: Path, names: list[str], clears: bool) -> None:
    has_pip = find_spec("pip") is not None  # a copy of it for the new environment takes seconds
    venv.create(folder, clear=clears, symlinks=True, with_pip=not has_pip)
    python = str(folder / "bin/python")
    pip = [sys.executable if has_pip else python, "-I", "-m", "pip"]
    files = [word for name in names for word in ("-r", str(ROOT / f"requirements/{name}.txt"))]
    try:
        install_with_uv(pip, python, files, folder)
    except (subprocess.CalledProcessError, OSError):
        # A mirror may lack uv, or need something that only pip can do, such as its keyring.
        print("uv could not install the packages, so pip does, which is slower.", file=sys.stderr)
        subprocess.run([*pip, "--python", python, *PIP_INSTALL, *files], check=True)
    link_sensorloop(folder)


def install_with_uv(pip: list[str], python: str, files: list[str], folder: Path) -> None:
    # One worker, on the core that pip leaves free.
    with TemporaryDirectory(dir=folder) as scratch, ThreadPoolExecutor(1) as pool:
        listing = pool.submit(subprocess.check_output, [*pip, "config", "list"], text=True)
        pool.submit(compileall.compile_dir, ROOT / "sensorloop", quiet=2)
        fetch_uv = [*pip, *PIP_INSTALL, "--target", scratch, "-r", str(ROOT / "requirements/uv.txt")]
        subprocess.run(fetch_uv, check=True, env=os.environ | {"PIP_REQUIRE_VIRTUALENV": "0"})
        settings = pip_settings(listing.result())
        uv = [f"{scratch}/bin/uv", "pip", "install", "--no-config", "--cache-dir", f"{scratch}/cache", "--system-certs"]
        # Like pip, look in every index. The hashes decide what is accepted.
        uv += ["--python", python, "--index-strategy", "unsafe-best-match", *HASHED, *files]
        if settings.get("no-index", "").lower() in ("1", "true", "yes", "on"):
            uv.append("--no-index")
        subprocess.run(uv, check=True, env=environment_for_uv(settings))


def pip_settings(listing: str) -> dict[str, str]:
    """What `pip install` would use, given the output of `pip config list`."""
    rows = [line.split("=", 1) for line in listing.splitlines() if "=" in line]
    return {
        key.removeprefix(section): ast.literal_eval(value)
        for section in ("global.", "install.", ":env:.")
        for key, value in rows
        if key.startswith(section)
    }


def environment_for_uv(settings: dict[str, str]) -> dict[str, str]:
    """A workflow's own UV_ variables are for its own project."""
    env = {name: value for name, value in os.environ.items() if not name.startswith("UV_")}
    given = {"cert": env.get("REQUESTS_CA_BUNDLE") or env.get("CURL_CA_BUNDLE", "")} | settings
    env |= {
        variable: given[key].strip().replace("\n", " ") for key, variable in VARIABLE_FOR_UV.items() if given.get(key)
    }
    # uv refuses a folder that is missing, which pip passes over.
    if links := [link for link in settings.get("find-links", "").split() if "://" in link or Path(link).exists()]:
        env["UV_FIND_LINKS"] = ",".join(links)
    return env


def link_sensorloop(folder: Path) -> None:
    """An editable install, without fetching a build backend to write these few lines."""
    packages = Path(sysconfig.get_path("purelib", "venv", {"base": folder}))
    (packages / "sensorloop.pth").write_text(f"{ROOT}\n")
    version = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"]
    (packages / "sensorloop.egg-info").write_text(f"Metadata-Version: 2.1\nName: sensorloop\nVersion: {version}\n")

    # Later steps do not inherit the library path that this Python may need to start.
    libraries = os.environ.get("LD_LIBRARY_PATH")
    start = f"export LD_LIBRARY_PATH={shlex.quote(libraries)}\n" if libraries else ""
    programs = {
        "sensorloop": ["-c", "from sensorloop.cli import main; main(prog_name='sensorloop')"],
        "entrypoint": ["-u", str(ROOT / "entrypoint.py")],
    }
    for name, arguments in programs.items():
        command = shlex.join([str(folder / "bin/python"), "-I", *arguments])
        (folder / "bin" / name).write_text(f'#!/bin/sh\n{start}exec {command} "$@"\n')
        (folder / "bin" / name).chmod(0o755)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clear", action="store_true", help="empty the environment first")
    parser.add_argument("folder", type=Path)
    parser.add_argument("names", nargs="+", help="files in requirements/, without .txt")
    given = parser.parse_args()
    try:
        install(given.folder.absolute(), given.names, given.clear)
    except subprocess.CalledProcessError:
        sys.exit(
            "::error title=sensorloop::The Python packages could not be installed; pip says why above. Check that "
            "this machine can reach PyPI, or the mirror in its pip settings."
        )
