"""Full and read-only disks, and seeded fuzzing of our own parsers. SENSORLOOP_FUZZ multiplies the cases."""

import errno
import json
import os
import random
import resource
import shutil
import signal
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest
from click.testing import CliRunner

from sensorloop import disk, markdown, text
from sensorloop.activity.findings import tag_of
from sensorloop.cli import main, terminal
from sensorloop.critic.review_bot import read_seeds
from sensorloop.errors import SensorloopError
from sensorloop.github.client import GitHub
from sensorloop.github.trigger import Trigger, read_trigger
from sensorloop.report.org.registry import read_registry
from sensorloop.settings import Settings
from sensorloop.state.files import FILES
from sensorloop.state.restore import restore
from sensorloop.workflows import WorkflowFile, own_steps
from sensorloop.yaml_file import LeftAlone, parse_yaml
from tests.fakes.artifacts import upload, zipped
from tests.fakes.github import WRITE_TOKEN
from tests.fakes.triage import TriageGitHub

TIMES = int(os.environ.get("SENSORLOOP_FUZZ", "1"))
RELEASED = Path(__file__).with_name("data") / "state-1"
ODD = [None, True, -1, 0, 10**30, 1e308, float("nan"), "", "../../x", "\0", "x" * 5000, [], {}, [[]], [None]]
ODD_TIMES = ["2026-06-01T00:00:00", "0001-01-01T00:00:00Z", "9999-12-31T23:59:59Z", "0001-01-01", "9999-12-31"]


def with_odd_value(document, rng):
    """One value replaced or dropped, as a hand edit might. Most results are still valid JSON of the right shape."""
    document = parent = json.loads(document)
    while True:
        key = rng.choice(list(parent) if isinstance(parent, dict) else range(len(parent)))
        if not (parent[key] and isinstance(parent[key], dict | list) and rng.random() < 0.9):
            break
        parent = parent[key]
    if rng.random() < 0.1:
        del parent[key]
    else:
        parent[key] = rng.choice(ODD_TIMES if str(parent[key]).startswith("202") else ODD)
    return json.dumps(document).encode()


def with_odd_bytes(data, rng):
    for _ in range(rng.randint(1, 4)):
        at, piece = rng.randrange(len(data) + 1), rng.choice([b"", b"\n", b"[" * 3000, b"9" * 5000, rng.randbytes(2)])
        data = data[:at] + piece + data[at + rng.choice([0, len(piece), 1, 50]) :]
    return data


def crashes(cases, attempt):
    """Each seed that ended in anything but a result or a refusal."""
    found = {}
    for seed in range(cases * TIMES):
        try:
            attempt(random.Random(seed))
        except SensorloopError:
            pass
        except Exception as error:
            found.setdefault(repr(error)[:150], seed)
    return found


def call(*arguments, env=None):
    return CliRunner().invoke(main, list(map(str, arguments)), env=env, catch_exceptions=False)


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@contextmanager
def full_disk(room):
    """No file can grow past `room` bytes, as the kernel enforces it."""
    before, handler = resource.getrlimit(resource.RLIMIT_FSIZE), signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)
        signal.signal(signal.SIGXFSZ, handler)


@pytest.fixture
def temporary(tmp_path, monkeypatch):
    (tmp_path / "tmp").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "tmp"))
    return tmp_path / "tmp"


@pytest.mark.parametrize("room", [0, 300, 20_000])
def test_a_full_disk_leaves_the_last_run_as_it_was(sensorloop, github, temporary, room):
    sensorloop.run()
    before = files_in(Path())
    github.requests.clear()

    with full_disk(room):
        refusal = sensorloop.run(code=1).stderr

    assert "cannot be written (File too large). Make room" in refusal
    assert files_in(Path()) == before
    assert not list(temporary.iterdir())
    assert bool(github.requests) == (room > 0)


@pytest.mark.parametrize(
    "command", ["run --state", "run --out", "canary --state", "canary --out", "critique - --state"]
)
def test_a_folder_that_cannot_be_written_is_refused_before_any_request(sensorloop, github, model, command):
    Path("a file").touch()
    patch = "--- a/a\n+++ b/a\n@@ -1 +1 @@\n-a\n+b\n"

    refusal = sensorloop(*command.split(), "a file/folder", stdin=patch, code=1).stderr

    assert "a file/folder cannot be written" in refusal
    assert not (github.requests or model.requests)


def test_a_temporary_folder_that_cannot_be_written_is_refused(sensorloop, github, temporary):
    temporary.rmdir()

    assert "set TMPDIR" in sensorloop.run(code=1).stderr


def test_files_are_replaced_together_or_not_at_all(tmp_path):
    disk.write({tmp_path / "a": "old"}, "")

    with full_disk(100), pytest.raises(SensorloopError, match=os.strerror(errno.EFBIG)):
        disk.write({tmp_path / "a": "new", tmp_path / "b": "x" * 200}, "")
    with full_disk(100), pytest.raises(SensorloopError, match=os.strerror(errno.EFBIG)):
        disk.append(tmp_path / "a", "x" * 200, "")

    assert files_in(tmp_path) == {tmp_path / "a": b"old"}


@pytest.fixture
def a_days_files(sensorloop, slowed, model):
    sensorloop.run("--enable-prs")
    return sensorloop


def test_no_file_of_a_state_crashes_a_command(a_days_files, github, tmp_path, monkeypatch):
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    monkeypatch.delenv("ANTHROPIC_BASE_URL")
    commands = ["run", "run", "report", "backtest", "audit history", "audit stats", "dashboard", "inbox", "digest"]

    def attempt(rng):
        shutil.rmtree(tmp_path / "odd", ignore_errors=True)
        path = shutil.copytree(rng.choice([a_days_files.state_folder, RELEASED]), tmp_path / "odd") / rng.choice(FILES)
        is_json = path.suffix == ".json" and rng.random() < 0.9  # nobody edits the compressed cache
        path.write_bytes((with_odd_value if is_json else with_odd_bytes)(path.read_bytes(), rng))
        call(*rng.choice(commands).split(), "--state", path.parent)

    assert not crashes(30, attempt)


def test_no_archive_crashes_a_restore(github, world, tmp_path):
    assert call("run", "--state", tmp_path / "state").exit_code == 0
    archive, client = zipped(tmp_path / "state"), GitHub(Settings.load())

    def attempt(rng):
        world.artifacts.clear()
        # A zip's directory is at its end.
        upload(world, archive[:-400] + with_odd_bytes(archive[-400:], rng) if rng.random() < 0.7 else archive[:-30])
        restore(client)

    assert not crashes(30, attempt)


@pytest.mark.parametrize(("command", "name"), [("notify", "report.json"), ("publish", "proposal/proposal.json")])
def test_nothing_from_the_first_job_crashes_a_job_that_writes(a_days_files, github, command, name):
    TriageGitHub(github)
    path = a_days_files.out / name
    sound = path.read_bytes()

    def attempt(rng):
        path.write_bytes((with_odd_bytes if rng.random() < 0.1 else with_odd_value)(sound, rng))
        call(command, env={"GITHUB_TOKEN": WRITE_TOKEN, "SENSORLOOP_ENABLE_PRS": "true"})

    assert not crashes(15, attempt)


def test_no_event_crashes_the_gate(tmp_path):
    said = {"id": 7, "body": "@sensorloop why?", "user": {"login": "a", "type": "User"}, "author_association": "OWNER"}
    sound = json.dumps({"action": "created", "issue": {"number": 1}, "comment": said}).encode()
    settings = Settings.load(event_name="issue_comment", event_path=tmp_path / "event.json")

    def attempt(rng):
        settings.event_path.write_bytes(rng.choice([with_odd_bytes, with_odd_value])(sound, rng))
        read_trigger(settings).calls("@sensorloop")

    assert not crashes(200, attempt)


@pytest.mark.parametrize(
    ("sound", "read"),
    [
        (b"# ours\nacme/widget\nhttps://example.com/acme/other.git health.yml\n", read_registry),
        (b"a = 1\n# sensorloop-canary: BLOCKER sql-injection, 2 lines\nb = 2\nc = 3\n", lambda p: read_seeds(p.parent)),
        (b"**issue (blocking):** [sql-injection] Escape it.\n", lambda p: tag_of(p.read_text(errors="replace"))),
    ],
    ids=["registry", "seeds", "tag"],
)
def test_no_text_crashes_its_reader(tmp_path, sound, read):
    path = tmp_path / "cwd/file"

    def attempt(rng):
        path.write_bytes(with_odd_bytes(sound, rng))
        read(path)

    assert not crashes(200, attempt)


WORKFLOW = b"on: [push, schedule]\njobs:\n  a:\n    steps:\n      - uses: acme/sensorloop@v1\n        with: {a: b}\n"


def test_no_workflow_crashes_its_readers():
    as_json = json.dumps(parse_yaml("w.yml", WORKFLOW.decode())).encode()

    def attempt(rng):
        odd = (with_odd_bytes(WORKFLOW, rng) if rng.random() < 0.5 else with_odd_value(as_json, rng)).decode("latin-1")
        list(own_steps("w.yml", odd))
        with suppress(LeftAlone):
            WorkflowFile("w.yml", odd)

    assert not crashes(60, attempt)


@pytest.mark.parametrize(
    "odd",
    [
        "a: " + "[" * 200 + "]" * 200,
        "a: " + "{a: " * 50_000,
        "a: &a [*a]",
        "k0: &k0 [x]\n" + "".join(f"k{n + 1}: &k{n + 1} [{f'*k{n}, ' * 9}]\n" for n in range(12)),
    ],
    ids=["deep", "deeper", "circular", "aliases"],
)
def test_a_workflow_that_no_reader_could_walk_is_refused(odd):
    with pytest.raises(SensorloopError, match=r"w\.yml (is|expands)"):
        parse_yaml("w.yml", odd)


PIECES = ["<", " ", "\n", "<!--", "[//]:", "&a", "a", "#", "1", "`", "```", ">", "*", "_", "[", "-", ".", "\u200d"]
PIECES += ["\U0001f1e6", "\u0301", "ghp_", "-----BEGIN ", "A ", ":", "(", "@", "\\", "/", "~~~"]
READERS = {
    "quoted": lambda odd: text.quoted(odd, "issue"),
    "revealed": lambda odd: text.quoted(odd, "issue", reveal=True),
    "file": lambda odd: text.without_hidden(odd, is_file=True),
    "for_log": text.for_log,
    "for_publishing": text.for_publishing,
    "secret": lambda odd: text.check_no_secret(odd, text.Secrets()),
    "shortened": lambda odd: text.shortened(odd, 200),
    "escaped": markdown.escaped,
    "with code": markdown.with_code,
    "tag": tag_of,
    "mention": lambda odd: Trigger(1, 1, "a", odd, True, False, True).calls("@sensorloop"),
}


@pytest.mark.parametrize("reader", READERS)
def test_no_comment_of_the_greatest_length_stalls_a_pattern(reader):
    """Nothing is timed: a pattern that stalls takes minutes over these, and so stands out in any run of the suite."""
    rng = random.Random(reader)
    with suppress(SensorloopError):
        READERS[reader]("<" + " " * 65_535)
    for _ in range(8 * TIMES):
        first, *repeated = rng.choices(PIECES, k=rng.randint(2, 3))
        with suppress(SensorloopError):
            READERS[reader]((first + "".join(repeated) * 65_536)[:65_536])


@pytest.mark.parametrize(
    ("said", "printed"), [("\U0001f469\u200d\U0001f4bb",) * 2, ("\xa0\u200d::error::x", "\xa0: :error::x")]
)
def test_a_joiner_is_printed_unless_it_could_hide_a_command(capsys, said, printed):
    terminal.say(said)

    assert capsys.readouterr().out == f"{printed}\n"
