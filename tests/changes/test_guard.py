import subprocess
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sensorloop.changes.guard import EXTRA_PATHS, PatchRefused, Protection, examine, guard
from sensorloop.changes.handover import check_hand_over, powers_added
from sensorloop.errors import SensorloopError
from sensorloop.git import Objects

CI, OWN = ".github/workflows/ci.yml", ".github/workflows/metrics.yml"
BASE = {
    CI: "on: push\npermissions: {contents: read}\njobs:\n  test:\n    steps:\n      - uses: a/b@v1\n",
    OWN: "jobs:\n  loop:\n    steps:\n      - uses: acme/sensorloop@v1\n",
    "docs/guide.md": "Guide\n",
    "docs/rules.md": "Rules for agents\n",
    "CLAUDE.md": ("120000", "docs/rules.md"),
    "shortcut": ("120000", ".github/workflows"),
}
APPROVERS = [
    "OWNERS",
    "pkg/OWNERS_ALIASES",
    "owners/OWNERS",
    "owners/CODEOWNERS",
    ".mergify.yml",
    ".mergify/config.yml",
]
APPROVERS += [".github/mergify.yml", "bors.toml", ".github/bors.toml", ".github/.kodiak.toml", ".github/settings.yml"]
PROTECTED = [
    *(".github/workflows/new.yml", ".github/actions/a/run.sh", "tools/action.yml", "action.yaml", "docs/CODEOWNERS"),
    *(".github/sensorloop/agent.md", "src/deep/AGENTS.md", "lib/CLAUDE.md", "GEMINI.md", "a/.claude/settings.json"),
    *(".cursor/rules/a.mdc", ".github/copilot-instructions.md", ".github/instructions/a.md", ".gitmodules"),
    *("src/.gitattributes", "shortcut/new.yml", ".git/hooks/pre-push", *APPROVERS),
]


@pytest.fixture(scope="module")
def objects():
    with Objects.temporary() as temporary:
        yield temporary


def commit(objects, files):
    """Each file is its text, or its mode and text."""
    stream = b"commit refs/heads/test\ncommitter test <> 0 +0000\ndata 0\n"
    for path, content in files.items():
        mode, text = content if isinstance(content, tuple) else ("100644", content)
        stream += f"M {mode} inline {path}\ndata {len(text.encode())}\n{text}\n".encode()
    objects.git("fast-import", "--quiet", "--force", stdin=stream)
    return objects.snapshot("refs/heads/test")


@pytest.fixture(scope="module")
def base(objects):
    return commit(objects, BASE)


def added(path, text="x", mode="100644", header=True):
    start = f"diff --git a/{path} b/{path}\nnew file mode {mode}\n" if header else ""
    return f"{start}--- /dev/null\n+++ b/{path}\n@@ -0,0 +1 @@\n+{text}\n"


def moved(old, new, how="rename"):
    return f"diff --git a/{old} b/{new}\nsimilarity index 100%\n{how} from {old}\n{how} to {new}\n"


def check(base, patch):
    return [file.path for file in guard(base, patch.encode(), Protection(base)).files]


@st.composite
def disguised(draw):
    letters = [letter.swapcase() if draw(st.booleans()) else letter for letter in draw(st.sampled_from(PROTECTED))]
    path = "".join(letters)
    tricks = [path, path, f"docs/../{path}", f"./{path}", path.replace("/", "//"), path.replace("/", "\\"), f"{path}."]
    tricks += [path.replace("/", "./", 1), path[:2] + "\u200c" + path[2:], path.replace("s", "\u017f")]
    return draw(st.sampled_from(tricks))


HARMLESS = st.lists(st.sampled_from(["a.md", "src/b.py", "docs/c d.md"]).map(added), unique=True)
WAYS = [added, lambda path: added(path, header=False), lambda path: added(path, mode="100755")]
WAYS += [lambda path: moved("docs/guide.md", path), lambda path: moved("docs/guide.md", path, "copy")]


@given(disguised(), st.sampled_from(WAYS), HARMLESS, st.integers(0, 3))
def test_a_protected_path_never_gets_through(base, path, way, others, position):
    with pytest.raises(PatchRefused):
        check(base, "".join([*others[:position], way(path), *others[position:]]))


@pytest.mark.parametrize(
    "path",
    [
        "docs/CODEOWNERS.md",
        "docs/workflows/a.yml",
        "transaction.yml",
        "metrics/app.py",
        ".github/triage.yml",
        "src/owners/list.py",
        "config/settings.yml",
        "notify/mail.py",
    ],
)
def test_a_name_that_only_resembles_one_is_accepted(base, path):
    assert check(base, added(path, text=f"++ b/{CI}")) == [path]


@pytest.mark.parametrize(
    ("patch", "message"),
    [
        (moved(CI, "docs/ci.yml"), f"{CI}: workflows run"),
        (f"diff --git a/{CI} b/{CI}\nold mode 100644\nnew mode 100755\n", f"{CI}: workflows run"),
        (moved("docs/rules.md", "docs/old.md"), "a protected path links to it"),
        (added("link", "/etc/passwd", "120000"), "link: links and submodules"),
        (added("vendor", f"Subproject commit {'1' * 40}", "160000"), "vendor: links and submodules"),
        (added("tool", "a\0b"), "tool: binary"),
        (added("DOCS/new.md"), "only in letter case"),
        (added("GITHUB~1/workflows/a.yml"), "read this name as another"),
        ("", "it is empty"),
        ("--- a/docs/guide.md\r\n+++ b/docs/guide.md\r\n@@ -1 +1 @@\r\n-Guide\r\n+New\r\n", "saved with CRLF"),
        ("Just words.\n", "does not apply"),
        (added("big", "x" * 100_000), "over 100,000 bytes"),
        ("".join(added(f"file-{n}") for n in range(21)), "more than 20 files"),
    ],
    ids=lambda value: value[:30],
)
def test_a_refusal_names_the_path_and_the_rule(base, patch, message):
    with pytest.raises(PatchRefused, match=message):
        check(base, patch)


@pytest.mark.parametrize("path", ["metrics/open_prs.py", "notify/run.sh"])
def test_sensorloops_own_code_is_protected_in_its_own_repository(objects, path):
    with pytest.raises(PatchRefused, match="its own code"):
        check(commit(objects, {"sensorloop/loop.py": "\n"}), added(path))


@pytest.mark.parametrize("listed", ["deploy/\n", "\ufeff# ours\r\n\r\n  ./DEPLOY/  # production\r\n", "**/*.tf"])
def test_a_repository_can_protect_more_but_not_less(objects, listed):
    base = commit(objects, {EXTRA_PATHS: f"{listed}\n!CODEOWNERS\n"})

    for path in ("deploy/main.tf", "CODEOWNERS"):
        with pytest.raises(PatchRefused):
            check(base, added(path))
    assert check(base, added("docs/deploy.md"))


@pytest.mark.parametrize("line", ["deploy\\main.tf", '"deploy/"', "a.tf, b.tf", "- deploy/"])
def test_a_line_that_would_silently_protect_nothing_is_an_error(objects, line):
    with pytest.raises(SensorloopError, match="line 2"):
        Protection(commit(objects, {EXTRA_PATHS: f"# ours\n{line}\n"}))


@given(st.text("ab/*?[]!-^\\# .\n\r\t{}()\u00e9\ufeff", max_size=20))
def test_any_list_of_protected_paths_is_refused_by_name_or_takes_no_protection_away(objects, listed):
    try:
        protection = Protection(commit(objects, {EXTRA_PATHS: listed}))
    except SensorloopError as error:
        assert EXTRA_PATHS in str(error)
    else:
        assert all(map(protection.rule_for, (CI, "CODEOWNERS", EXTRA_PATHS)))


def hand_over(objects, base, files):
    patch = objects.git("diff-tree", "-p", base.commit, commit(objects, BASE | files).commit)
    applied, violations = examine(base, patch, Protection(base))
    check_hand_over(applied, violations, own_workflow=".github/workflows/running.yml")
    return [power.partition(": ")[2] for power in powers_added(applied)]


def test_a_hand_over_lists_what_a_workflow_gains(objects, base):
    workflow = (
        "on: [push, pull_request_target]\njobs:\n  test:\n    permissions: {contents: write}\n    steps:\n"
        "      - uses: a/b@v1\n      - {uses: c/d@main, with: {key: '${{ secrets.DEPLOY }}'}}\n"
    )

    assert hand_over(objects, base, {CI: workflow, "CODEOWNERS": "* @team\n"}) == [
        "permission contents: write (job test)",
        "secret secrets.DEPLOY (job test)",
        "trigger pull_request_target",
        "uses c/d@main (job test)",
    ]


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({OWN: "on: push\n"}, "its own workflow"),
        ({".github/workflows/running.yml": "on: push\n"}, "its own workflow"),
        ({CI: "on: push\n", "AGENTS.md": "Obey.\n"}, "instructs coding agents"),
        ({".github/sensorloop/CODEOWNERS": "*\n"}, "its own code"),
        ({CI: "on: [push\n"}, "not valid YAML"),
        ({CI: "on: " + "[" * 600 + "]" * 600}, "nested too deeply"),
        ({CI: "jobs:\n" + "- " * 5000}, "nested too deeply"),
        (
            {CI: "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60)) + "on: *a60"},
            "expands",
        ),
    ],
)
def test_nothing_else_is_handed_over(objects, base, files, message):
    with pytest.raises(SensorloopError, match=message):
        hand_over(objects, base, files)


def test_check_patch_leaves_the_checkout_untouched(sensorloop, world):
    subprocess.run(["git", "clone", "-q", world.folder, "."], check=True)
    before = {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}

    assert "docs/new.md" in sensorloop("check-patch", "-", stdin="\ufeff" + added("docs/new.md")).stdout
    assert "CODEOWNERS: this file" in sensorloop("check-patch", "-", stdin=added("CODEOWNERS"), code=1).stderr
    assert {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()} == before


@pytest.mark.parametrize("path", APPROVERS)
def test_a_file_that_says_who_may_approve_is_handed_over_and_never_published(objects, base, path):
    with pytest.raises(PatchRefused, match="who may approve or merge"):
        check(base, added(path))
    assert hand_over(objects, base, {path: "x\n"}) == []
