"""The commits that changed each workflow's file. Nothing is asked while the files stay as they were."""

import hashlib
import re
from collections import Counter
from collections.abc import Mapping, Sequence

from sensorloop.activity.ci_details import Edit, FileHistory
from sensorloop.activity.days import DAY
from sensorloop.activity.run_cache import KEPT_DAYS
from sensorloop.activity.runs import Run
from sensorloop.github.client import GitHub, present
from sensorloop.github.parsing import moment
from sensorloop.text import Json

_FILES_A_REQUEST, _VERSIONS_A_REQUEST = 20, 100
_COMMITS = "nodes { oid committedDate messageHeadline parents(first: 1) { nodes { oid } } }"
_VERSION = re.compile(r"(\buses:[^@\n]*@).*")


def read_edits(
    github: GitHub, histories: dict[str, FileHistory], texts: Mapping[str, str], runs: Sequence[Run], batches: int
) -> None:
    """Two requests a batch. The workflows that pull requests run come first, and the rest may wait for a later day."""
    now, pulls = github.now, Counter(run.path for run in runs if run.event == "pull_request")
    paths = {run.path for run in runs if run.path.startswith(".github/")} | histories.keys()
    digests = {path: hashlib.sha256(texts[path].encode()).hexdigest()[:12] if path in texts else "" for path in paths}
    for path, history in histories.items():
        history.edits = [edit for edit in history.edits if now - edit.at <= KEPT_DAYS * DAY]
        if history.digest == digests[path]:
            history.seen_at = now
    changed = [path for path in paths if path not in histories or histories[path].digest != digests[path]]
    changed.sort(key=lambda path: (-pulls[path], path))
    for start in range(0, min(len(changed), batches * _FILES_A_REQUEST), _FILES_A_REQUEST):
        new = _new_commits(github, changed[start : start + _FILES_A_REQUEST], histories)
        bumps = _bumps(github, {path: commits for path, commits in new.items() if pulls[path]})
        for path, commits in new.items():
            known = histories.get(path)
            edits = list(known.edits) if known else []
            for commit in reversed(commits):
                # A merge keeps a commit's date, though it cannot have arrived before the file was last seen.
                at = max(moment(commit["committedDate"]), known.seen_at if known else now - KEPT_DAYS * DAY)
                edits.append(Edit(commit["oid"], at, commit["messageHeadline"], (path, commit["oid"]) in bumps))
            histories[path] = FileHistory(digests[path], now, sorted(edits, key=lambda edit: edit.at))


def _new_commits(github: GitHub, paths: Sequence[str], histories: Mapping[str, FileHistory]) -> dict[str, list[Json]]:
    since = (github.now - KEPT_DAYS * DAY).isoformat()
    field = f'history(first: 50, path: $value, since: "{since}") {{ {_COMMITS} }}'
    found = _each(github, "Histories", "defaultBranchRef { target { ... on Commit { FIELDS } } }", field, paths)
    head, commits = (found.get("defaultBranchRef") or {}).get("target") or {}, {}
    for n, path in enumerate(paths):
        if history := head.get(f"v{n}"):  # one that GitHub withheld is asked for again on a later day
            known = {edit.commit for edit in histories[path].edits} if path in histories else set()
            commits[path] = [commit for commit in present(history) if commit["oid"] not in known]
    return commits


def _bumps(github: GitHub, commits: Mapping[str, Sequence[Json]]) -> set[tuple[str, str]]:
    """The edits that changed only the versions of actions. One whose texts do not fit the request is taken as real."""
    pairs = {
        (path, commit["oid"]): (f"{parent['oid']}:{path}", f"{commit['oid']}:{path}")
        for path, of_path in commits.items()
        for commit in of_path
        for parent in present(commit["parents"])
    }
    wanted = list(dict.fromkeys(version for pair in pairs.values() for version in pair))[:_VERSIONS_A_REQUEST]
    if not wanted:
        return set()
    found = _each(github, "Versions", "FIELDS", "object(expression: $value) { ... on Blob { text } }", wanted)
    texts = {version: (found[f"v{n}"] or {}).get("text") or "" for n, version in enumerate(wanted)}
    plain = {version: _VERSION.sub(r"\1", text) for version, text in texts.items() if text}
    return {edit for edit, (before, after) in pairs.items() if before in plain and plain[before] == plain.get(after)}


def _each(github: GitHub, name: str, frame: str, field: str, values: Sequence[str]) -> Json:
    """One query that asks for `field` once with each of the values, as `v0`, `v1` and so on."""
    variables = {f"v{n}": value for n, value in enumerate(values)}
    declared = "".join(f", ${key}: String!" for key in variables)
    fields = " ".join(f"{key}: {field.replace('$value', f'${key}')}" for key in variables)
    repository = f"repository(owner: $owner, name: $name) {{ {frame.replace('FIELDS', fields)} }}"
    query = f"query {name}($owner: String!, $name: String!{declared}) {{ {repository} }}"
    return dict(github.query(query, **variables)["repository"])
