"""Have Dependabot put its minor and patch updates into one pull request for each package manager."""

from sensorloop.changes.ready import NotOffered, ReadyChange
from sensorloop.errors import SensorloopError
from sensorloop.git import Snapshot
from sensorloop.problems.causes.updates_pile_up import reach_of_grouping
from sensorloop.problems.remedy import Offer, Remedy, Situation
from sensorloop.yaml_file import LeftAlone, YamlFile, mapping

_ID, _PATHS = "group-updates", (".github/dependabot.yml", ".github/dependabot.yaml")
# A group applies only to version updates unless it says otherwise.
_GROUPS = ("groups:", "  minor-and-patch:", '    patterns: ["*"]', "    update-types: [minor, patch]")
_UNVERSIONED = ("gitsubmodule", "nix")


def _offers(situation: Situation) -> list[Offer]:
    problem, path = situation.diagnosis.problem, _PATHS[0]
    try:
        files = situation.files()
        path = next((path for path in _PATHS if path in files.entries), path)
        edited = with_groups(_read(path, files))
    except (LeftAlone, SensorloopError) as reason:
        why = f"{path} {reason}." if isinstance(reason, LeftAlone) else reason
        return [NotOffered(_ID, problem, f"Grouping Dependabot's updates is not offered: {why}")]
    change = ReadyChange(
        name=_ID,
        problem=problem,
        blocker="system",
        title="Group Dependabot's minor and patch updates",
        change="Dependabot opens one pull request for all of a package manager's minor and patch updates. "
        "Major updates and security updates keep their own.",
        undo=f"Delete the groups blocks from {path}.",
        files={path: edited.text},
        reach=reach_of_grouping(situation.activity),
        metric="open_prs",
    )
    return [change]


def _read(path: str, files: Snapshot) -> YamlFile:
    if (data := files.read(path)) is None:
        raise LeftAlone("does not exist, so they are security updates")
    if "\ufffd" in (text := data.decode(errors="replace")):
        raise LeftAlone("cannot be read")
    return YamlFile(path, text)


def with_groups(file: YamlFile) -> YamlFile:
    updates = file.data.get("updates")
    entries = [*map(mapping, updates)] if isinstance(updates, list) else []
    groups = (mapping(group) for entry in entries for group in mapping(entry.get("groups")).values())
    if "multi-ecosystem-groups" in file.data or any(group.get("applies-to") != "security-updates" for group in groups):
        raise LeftAlone("already has groups")
    edited = file
    for at, entry in enumerate(entries):
        # A limit of 0 turns version updates off.
        if entry.get("open-pull-requests-limit") != "0" and entry.get("package-ecosystem") not in (None, *_UNVERSIONED):
            if "groups" in entry:
                edited = edited.with_keys(("updates", at, "groups"), [line[2:] for line in _GROUPS[1:]])
            else:
                edited = edited.with_keys(("updates", at), _GROUPS)
    if edited is file:
        raise LeftAlone("asks for no version updates that could be grouped")
    return edited


REMEDY = Remedy(_ID, ("updates-pile-up",), _offers, position=30)
