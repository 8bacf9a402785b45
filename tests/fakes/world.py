"""One repository's items, runs and git objects, with the things that people do to them."""

import os
import subprocess
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from typing import ClassVar

from sensorloop.activity.items import Event
from tests.fakes.graph import account

NOW = datetime(2026, 6, 15, 6, tzinfo=UTC)
BOT = "github-actions[bot]"
MAINTAINER = "maintainer-1"
FILES = {
    "README.md": "# Example\n",
    "CONTRIBUTING.md": "# Contributing\n\nOpen a pull request.\n",
    ".github/workflows/ci.yml": "on: push\njobs:\n  test:\n    runs-on: ubuntu-latest\n    steps:\n      - run: make\n",
}


@dataclass
class Thing:
    """An issue or a pull request. A login that ends in [bot] is an app's, and `ghost` is a deleted account."""

    number: int
    is_pr: bool
    author: str
    created_at: datetime
    events: list = field(default_factory=list)
    title: str = "A title"
    body: str = ""
    labels: list = field(default_factory=list)
    opened_as_draft: bool = False
    head: str = "patch"
    from_fork: bool = False
    touched_at: datetime | None = None
    texts: dict = field(default_factory=dict)  # the body of each event that has one
    replies: list = field(default_factory=list)  # reviews that only reply in a thread
    happenings: list = field(default_factory=list)  # the timeline's other nodes
    fields: dict = field(default_factory=dict)  # laid over its GraphQL node; `forbidden` lists those to refuse

    def add(self, kind, at, actor=MAINTAINER, state="", text=""):
        state = state or ("COMMENTED" if kind == "review" else "")
        event = Event(kind, at, actor, state, kind == "review" and actor.startswith("maintainer"))
        self.events = sorted([*self.events, event], key=lambda event: event.at)
        self.texts[event] = text
        return self

    def happen(self, kind, at, actor=MAINTAINER, **fields):
        """A node of the timeline by its GraphQL type, such as a label's removal or a request for review."""
        self.happenings.append({"__typename": kind, "createdAt": at, "actor": account(actor)} | fields)
        return self

    def push(self, at, login=None):
        maker = {"name": "A name", "user": {"login": login or self.author}}
        return self.happen("PullRequestCommit", at, commit={"committedDate": at, "author": maker, "committer": maker})

    def past(self, now):
        return [event for event in self.events if event.at <= now]

    def updated_at(self, now):
        times = (*(event.at for event in self.events), *(each["createdAt"] for each in self.happenings))
        return max(self.created_at, self.touched_at or self.created_at, *(at for at in times if at <= now))

    def closed_at(self, now):
        last = [event for event in self.past(now) if event.kind in ("closed", "merged", "reopened")][-1:]
        return last[0].at if last and last[0].kind != "reopened" else None

    def is_draft(self, now):
        changes = [event.kind == "draft" for event in self.past(now) if event.kind in ("ready", "draft")]
        return changes[-1] if changes else self.opened_as_draft


class World:
    _first_commits: ClassVar = {}  # the files of a new repository, by its date

    def __init__(self, folder, name="acme/widget", now=NOW):
        self.folder, self.name, self.now = folder, name, now
        self.created_at = now - timedelta(days=2000)
        self.things, self.runs, self.artifacts = {}, [], []
        self.fields = {}  # laid over the repository's GraphQL node
        self.writers = {MAINTAINER}
        self.steps = {}  # each step's name and minutes, by the job's name
        self.busy = set()  # the logins whose status says so
        self.retention = timedelta(days=90)
        self.never_ran = set()  # the jobs that were cancelled in the queue
        self.is_still = False  # a promise that items change only when the clock does, which makes a large world quick
        self._listed, self._updates = (None, [], {}), {}
        self._start_repository()

    def _start_repository(self):
        """Every test pays for this, so git is run for the first one only."""
        if self.now not in self._first_commits:
            self.folder.mkdir(parents=True)
            self.git("init", "--quiet", "--bare", "--template=", "--initial-branch=main")
            self.commit(FILES)
            files = (path for path in self.folder.rglob("*") if path.is_file())
            self._first_commits[self.now] = {path.relative_to(self.folder): path.read_bytes() for path in files}
            return
        for name, data in self._first_commits[self.now].items():
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / name).write_bytes(data)

    def listed_runs(self):
        """Newest first. They are sorted again when the clock moves, or `runs` is replaced or grows."""
        if self._listed[0] != (key := (self.now, self.retention, len(self.runs), self.runs)):
            kept = [run for run in self.runs if self.now - self.retention <= run.created_at <= self.now]
            kept.sort(key=lambda run: (run.created_at, run.id), reverse=True)
            self._listed = key, kept, {run.suite: run for run in kept}
        return self._listed[1]

    def run_of(self, suite):
        self.listed_runs()
        return self._listed[2].get(suite)

    def load(self, history):
        """Take a generated history. What lies after `now` appears as the clock moves."""
        for item in history.items:
            thing = Thing(item.number, item.is_pr, item.author, item.created_at, list(item.events))
            thing.opened_as_draft, self.things[item.number] = item.opened_as_draft, thing
        self.runs = list(history.runs)
        return self

    def open(self, is_pr, at=None, author="contributor-1", **details):
        number = max(self.things, default=0) + 1
        self.things[number] = Thing(number, is_pr, author, at or self.now, **details)
        return self.things[number]

    def visible(self, is_pr):
        return [thing for thing in self.things.values() if thing.is_pr == is_pr and thing.created_at <= self.now]

    def updates(self, is_pr):
        """Each item's last update, its number and whether it is open."""
        if not self.is_still or (self.now, is_pr) not in self._updates:
            now, things = self.now, self.visible(is_pr)
            rows = ((int(each.updated_at(now).timestamp()), each.number, not each.closed_at(now)) for each in things)
            self._updates[now, is_pr] = sorted(rows)
        return self._updates[self.now, is_pr]

    def bot_pulls(self):
        return [thing for thing in self.visible(True) if thing.author == BOT]

    def label(self, number, name):
        self.things[number].labels.append(name)
        self.things[number].touched_at = self.now

    def merge(self, number):
        """Squashes."""
        pull = self.things[number]
        tree = self.git("merge-tree", "--write-tree", "main", pull.head)
        self.git("update-ref", "refs/heads/main", self.git("commit-tree", tree, "-p", "main", "-m", pull.title))
        pull.add("ready", self.now).add("merged", self.now).add("closed", self.now)

    def commit(self, files, branch="main", message="Edit"):
        """`files` maps each path to its text, or to None to delete it."""
        parent = self.tip(branch) or self.tip("main")
        entries = [(path, "100644", text and self.blob(text.encode())) for path, text in files.items()]
        commit = self.git("commit-tree", self.tree(parent, entries), *(["-p", parent] if parent else []), "-m", message)
        self.git("update-ref", f"refs/heads/{branch}", commit)
        return commit

    def tip(self, branch):
        ref = self.folder / "refs/heads" / branch
        return ref.read_text().strip() if ref.is_file() else None

    def read(self, path, branch="main"):
        return self.git("show", f"{branch}:{path}")

    def changed(self, branch):
        return self.git("diff", "--name-only", f"main...{branch}").splitlines()

    def blob(self, data):
        return self.git("hash-object", "-w", "--stdin", stdin=data)

    def tree(self, base, entries):
        self.git("read-tree", base or "--empty")
        rows = "".join(f"{mode if oid else 0} {oid or '0' * 40}\t{path}\0" for path, mode, oid in entries)
        self.git("update-index", "-z", "--index-info", stdin=rows.encode())
        return self.git("write-tree")

    def git(self, *arguments, stdin=b"", env=None, raw=False):
        who = {"NAME": "Test", "EMAIL": "test@example.com", "DATE": self.now.isoformat()}
        identity = {f"GIT_{role}_{key}": value for role in ("AUTHOR", "COMMITTER") for key, value in who.items()}
        env = {"PATH": os.environ["PATH"], "GIT_DIR": str(self.folder)} | identity | (env or {})
        output = subprocess.run(["git", *arguments], input=stdin, env=env, capture_output=True, check=True).stdout
        return output if raw else output.decode().strip()
