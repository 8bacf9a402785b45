"""Turn on the cache of setup-node, setup-python or setup-java. Used wrongly it fails the job, hence the checks."""

import json
import posixpath
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from sensorloop.activity.ci_usage import Usage
from sensorloop.git import Snapshot
from sensorloop.problems.causes.slow_install import Install, slow_installs
from sensorloop.problems.remedy import Offer, Remedy, Situation
from sensorloop.problems.workflow_remedy import WorkflowEdit, WorkflowRemedy
from sensorloop.text import listed
from sensorloop.workflows import WorkflowFile
from sensorloop.yaml_file import LeftAlone, mapping

_ID = "cache-dependencies"
# The action finds the first of each by itself.
_LOCKS = {
    "npm": ("package-lock.json", "npm-shrinkwrap.json"),
    "yarn": ("yarn.lock",),
    "pnpm": ("pnpm-lock.yaml",),
    "poetry": ("poetry.lock",),
    "pipenv": ("Pipfile.lock",),
    "pip": ("requirements.txt",),
    "maven": ("pom.xml",),
    "gradle": ("build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts"),
}
_REQUIREMENTS = re.compile(r"\s(?:-\w?r|--requirement)[ =]*([\w./-]+)")
_MOVES_FILES = re.compile(
    r"--prefix|--cwd|--dir\b| -C |--system|virtualenvs|venv_in_project|workon_home|repo\.local|gradle_user_home", re.I
)
_PLAIN = r"[\w.][\w./-]*"
_PRIVILEGED = ("pull_request_target", "workflow_run", "issue_comment")


def _offers(situation: Situation) -> Iterator[Offer]:
    installs, lost = slow_installs(situation.activity), Counter[str]()
    for install in installs:
        lost[install.workflow] += install.minutes
    remedy = WorkflowRemedy(
        _ID,
        partial(_edit, installs),
        name="Caching dependencies",
        title="Cache the dependencies that {files} installs",
        change="In {files}, downloaded packages are kept from run to run, until the file that lists them changes.",
        undo="Delete the new cache lines from {files}.",
        unit="install minutes",
        metric="ci_feedback_minutes",
    )
    return remedy.offers(situation, lost)


def _edit(installs: Sequence[Install], file: WorkflowFile, usage: Usage, situation: Situation) -> WorkflowEdit:
    if event := next((event for event in _PRIVILEGED if event in file.triggers), None):
        raise LeftAlone(f"runs on {event}, where a stranger's code could fill the default branch's cache")
    own = [install for install in installs if install.workflow == file.path]
    # A setup step has one cache, so its costliest install gets it.
    by_setup = {(install.key, install.setup): install for install in reversed(own)}
    edited, cached, refusals = file, list[Install](), []
    for install in reversed(by_setup.values()):
        try:
            _check_job(file, install)
            edited = _with_cache(edited, install, _lines(file, install, situation.files()))
            cached.append(install)
        except LeftAlone as reason:
            refusals.append(reason)
    if not cached:
        raise refusals[0]
    saved = sum(each.minutes for each in own for done in cached if (each.key, each.step) == (done.key, done.step))
    return WorkflowEdit(
        edited, saved, f"It caches {listed([f'{each.manager} in the job “{each.key}”' for each in cached])}."
    )


def _check_job(file: WorkflowFile, install: Install) -> None:
    job, steps, key = file.jobs[install.key], file.steps(install.key), install.key
    before, setup, step = steps[: install.setup], steps[install.setup], steps[install.step]
    checkouts = [mapping(each.get("with")) for each in before if str(each.get("uses")).startswith("actions/checkout@")]
    if all(inputs.keys() & {"path", "repository", "sparse-checkout"} for inputs in checkouts):
        raise LeftAlone(f"does not check the whole repository out before the setup step of {key}")
    if "container" in job or "self-hosted" in str(job):
        raise LeftAlone(f"runs {key} in a container or on its own runner, where a cache may not help")
    if step.get("if", setup.get("if")) != setup.get("if") or _MOVES_FILES.search(str((job, file.data.get("env")))):
        raise LeftAlone(f"may leave the cache's folder empty in {key}, which would fail the job")
    if _version(file, setup) < (2, 3):
        raise LeftAlone(f"uses {setup['uses']}, which is too old to cache")
    if "setup-python" in setup["uses"] and "python-version" not in str(setup.get("with")):
        raise LeftAlone(f"names no version of Python in {key}, without which nothing may be cached")
    # The action runs these tools to ask where their cache is.
    tool = {"pnpm": "pnpm|corepack", "poetry": "poetry"}.get(install.manager)
    is_late = install.manager == "yarn" and re.search(
        r"corepack|set version|(-g|--global) yarn", str(steps[install.setup :])
    )
    if is_late or (tool and not re.search(tool, str([(each.get("uses"), each.get("run")) for each in before]))):
        raise LeftAlone(f"installs {install.manager} after the setup step of {key}, which would need it")


def _version(file: WorkflowFile, setup: dict[str, Any]) -> tuple[float, ...]:
    """A pinned commit's is in its comment. What is not known is taken to be the latest."""
    comment = re.search(re.escape(setup["uses"]) + r"[\"']? +#\D{0,8}(\d[\d.]*)", file.text)
    found = re.fullmatch(r"v?(\d{1,3})(?:\.(\d+).*)?", comment[1] if comment else setup["uses"].partition("@")[2])
    return (int(found[1]), float(found[2] or "inf")) if found else (float("inf"),)


def _lines(file: WorkflowFile, install: Install, files: Snapshot) -> list[str]:
    steps, manager = file.steps(install.key), install.manager
    step, defaults = (
        steps[install.step],
        (mapping(each.get("defaults")) for each in (file.jobs[install.key], file.data)),
    )
    places = (step, *(mapping(each.get("run")) for each in defaults))
    folder = next((str(place["working-directory"]) for place in places if "working-directory" in place), ".")

    def present(*names: str) -> list[str]:
        return [path for name in names if (path := posixpath.normpath(f"{folder}/{name}")) in files.entries]

    named = _REQUIREMENTS.findall(step["run"]) if manager == "pip" else ()
    if not (locks := list(dict.fromkeys(present(*named))) or present(*_LOCKS[manager])[:1]):
        raise LeftAlone(f"has no {_LOCKS[manager][0]} by which to renew the cache of {install.key}")
    if manager in ("npm", "yarn"):
        package = "".join(files.text(path) or "" for path in {"package.json", *present("package.json")})
        if re.search(r'"packageManager"\s*:\s*("npm\b|\{)', package) and _version(file, steps[install.setup]) >= (5,):
            raise LeftAlone(f"already caches in {install.key}, as setup-node does by itself for this package.json")
        if re.search(r'"packageManager"\s*:\s*"yarn@[2-9]', package) and "corepack" not in str(steps[: install.setup]):
            raise LeftAlone(f"would need Corepack before the setup step of {install.key}")
    if manager == "poetry" and present("poetry.toml"):
        raise LeftAlone(f"may keep the packages of {install.key} elsewhere, by its poetry.toml")
    if locks == [_LOCKS[manager][0]] or manager in ("maven", "gradle"):
        return [f"cache: {manager}"]
    paths = "\n".join(locks)
    return [
        f"cache: {manager}",
        f"cache-dependency-path: {paths if re.fullmatch(_PLAIN, paths) else json.dumps(paths)}",
    ]


def _with_cache(file: WorkflowFile, install: Install, lines: list[str]) -> WorkflowFile:
    place = ("jobs", install.key, "steps", install.setup)
    if "with" in file.steps(install.key)[install.setup]:
        return file.with_keys((*place, "with"), lines)
    return file.with_keys(place, ["with:", *(f"  {line}" for line in lines)])


REMEDY = Remedy(_ID, ("slow-install",), _offers, position=23)
