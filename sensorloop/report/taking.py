"""The one step that takes a handed-over change, for any page."""

import base64
import re
from dataclasses import dataclass
from urllib.parse import quote, urlencode

from sensorloop.changes.tasks import Task

# GitHub refuses an address of 8 KB, and signing in first encodes it a second time.
_LONGEST_ADDRESS = 4000
_LARGEST_IN_ISSUE = 6000  # bytes of patch
# From a subfolder, git would skip the patch's files and say nothing.
_APPLY = 'git -C "./$(git rev-parse --show-cdup)" apply --index --whitespace=nowarn'
_END = "END_OF_PATCH"
# What a page or a terminal would change, what would end the quoting, and what reads as a mention or one of our markers.
_UNFIT_TO_PASTE = re.compile(rf"[^ -~\n]|{_END}|(?<![a-zA-Z0-9])@\w|<!--")
_NEW_FILE = re.compile(
    r"diff --git a/(?P<path>[\w./-]+) b/(?P=path)\nnew file mode 100644\nindex \w+\.\.\w+\n"
    r"--- /dev/null\n\+\+\+ b/(?P=path)\n@@ -0,0 \+1(?:,\d+)? @@\n(?P<lines>(?:\+[^\r\n]*\n)+)",
    re.ASCII,
)
_REMEDIES_FILE = r"[ab]/\.github/(?:triage|dependabot|workflows/[\w.-]+)\.ya?ml"
_LINE_OF_A_REMEDY = re.compile(
    rf"diff --git {_REMEDIES_FILE} {_REMEDIES_FILE}|(?:---|\+\+\+) (?:{_REMEDIES_FILE}|/dev/null)"
    r"|new file mode 100644|index \w+\.\.\w+(?: 100644| 100755)?|(?!--- |\+\+\+ )[-+ @\\].*|"
)


@dataclass(frozen=True)
class Step:
    """Either a link or a command."""

    path: str = ""  # of the new file
    link: str = ""  # to GitHub's page for it, filled in
    command: str = ""  # to paste in a checkout; it stages the patch, and runs nothing of it
    shows_patch: bool = False  # if not, the page must show it


def step_for(patch: str, repo_url: str, branch: str) -> Step:
    if repo_url and branch and (new := _NEW_FILE.fullmatch(patch)):
        text = re.sub(r"(?m)^\+", "", new["lines"])
        query = urlencode({"filename": new["path"], "value": text}, quote_via=quote)
        if len(link := f"{repo_url}/new/{quote(branch, safe='')}?{query}") <= _LONGEST_ADDRESS:
            return Step(new["path"], link)
    if patch.endswith("\n") and not _UNFIT_TO_PASTE.search(patch):
        return Step(command=f"{_APPLY} <<'{_END}'\n{patch}{_END}", shows_patch=True)
    return Step(command=f"echo {base64.b64encode(patch.encode()).decode()} | base64 --decode | {_APPLY}")


def is_fit_for_issue(task: Task) -> bool:
    """The status issue shows no model's words and trusts no report, so it shows only what a remedy could have made."""
    is_small = 0 < len(task.patch.encode()) <= _LARGEST_IN_ISSUE
    return task.is_suggestion and is_small and all(map(_LINE_OF_A_REMEDY.fullmatch, task.patch.split("\n")))
