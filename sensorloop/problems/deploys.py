"""Signs that a workflow deploys or publishes. Stopping one half-way can do harm, so a false sign is the lesser evil."""

import re
from collections.abc import Iterator, Mapping
from pathlib import PurePosixPath
from typing import Any

from sensorloop.activity.runs import workflow_name
from sensorloop.workflows import WorkflowFile
from sensorloop.yaml_file import LeftAlone, as_list, mapping

_EVENTS = ("release", "deployment", "deployment_status", "registry_package", "page_build")
_SCOPES = ("contents", "packages", "pages", "deployments", "id-token", "attestations")
_NAME = re.compile(r"deploy|publish|(?<![a-z])(?:release|cd)(?![a-z])", re.IGNORECASE)
_ACTION = re.compile(
    r"deploy|publish(?!.*(?:test|junit|coverage))|release(?!-downloader)|gh-pages|auto-commit|add-and-commit|push-action"
    r"|create-pull-request|changesets/|wrangler|vercel|netlify|pulumi/actions|configure-aws|azure/login|actions/auth",
    re.IGNORECASE,
)
_COMMAND = re.compile(
    r"deploy(?!ment)|publish|semantic-release|goreleaser|--push\b|\b(?:vercel|netlify|wrangler)\b"
    r"|\b(?:git|docker|podman|gem|helm|nuget|oras|cachix) push|\btwine upload|\bgh release (?:create|upload|edit)"
    r"|\b(?:terraform|tofu|terragrunt|kubectl)\b.{0,80}\b(?:apply|destroy)\b|\bhelm (?:upgrade|install)|\bpulumi up"
    r"|\bs3 (?:sync|cp)|\b(?:make|just|task|run|yarn|pnpm) release\b|\bansible-playbook",
    re.IGNORECASE,
)


def check_does_not_publish(workflow: WorkflowFile, workflows: Mapping[str, str]) -> None:
    """The workflows that it calls are read too."""
    for file in workflow.with_called(workflows):
        if sign := next(_signs(file), None):
            where = "" if file is workflow else f", in {workflow_name(file.path)}"
            raise LeftAlone(f"seems to deploy or publish ({sign}{where})")


def _signs(file: WorkflowFile) -> Iterator[str]:
    yield from (f"it runs on {event}" for event in _EVENTS if event in file.triggers)
    names = (PurePosixPath(file.path).stem, *as_list(file.data.get("name")))
    yield from (f"it is named {name}" for name in names if _NAME.search(name))
    for key, job in file.jobs.items():
        if "environment" in job:
            yield f"the job {key} has an environment"
        if _NAME.search(key):
            yield f"it has a job named {key}"
        granted = job.get("permissions", file.data.get("permissions"))
        if granted == "write-all":
            yield "it has write-all permissions"
        yield from (f"it has {scope}: write" for scope in _SCOPES if mapping(granted).get(scope) == "write")
        for step in file.steps(key):
            yield from _signs_in_step(step)


def _signs_in_step(step: dict[str, Any]) -> Iterator[str]:
    for action in (uses.partition("@")[0] for uses in as_list(step.get("uses"))):
        if "docker/" in action:  # its build actions push only when they are told to
            if mapping(step.get("with")).get("push", "false") != "false":
                yield f"it pushes with {action}"
        elif _ACTION.search(action):
            yield f"it uses {action}"
    for script in as_list(step.get("run")):
        if found := _COMMAND.search(script):
            yield f"a step runs {found[0]}"
