"""What a remedy for one kind of CI waste consists of."""

from collections.abc import Callable
from dataclasses import dataclass

from sensorloop.activity.ci_usage import Usage, WasteKind
from sensorloop.problems.workflow_file import WorkflowFile


@dataclass(frozen=True)
class WorkflowEdit:
    edited: WorkflowFile
    saved: int  # minutes, in the last four weeks
    detail: str = ""  # what else a maintainer should know before applying it


@dataclass(frozen=True)
class CiRecipe:
    name: str
    kind: WasteKind
    # In these three, {files} stands for the workflows' names.
    title: str
    change: str
    undo: str
    # Called with the file, its last four weeks and the default branch. It raises LeftAlone.
    edit: Callable[[WorkflowFile, Usage, str], WorkflowEdit]
