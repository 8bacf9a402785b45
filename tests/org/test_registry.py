import pytest

from sensorloop.errors import SensorloopError
from sensorloop.report.org.registry import MOST_REPOSITORIES, Registration, add_to_registry, read_registry


@pytest.fixture
def file(tmp_path):
    return tmp_path / "repositories.txt"


def test_reads_a_file_as_people_save_it(file):
    lines = [
        "\ufeff# Ours",
        "",
        " acme/api  # the API",
        "ACME/Api",
        "https://github.com/acme/web.js.git/",
        "a/.b\tx.yml",
    ]
    file.write_bytes("\r\n".join(lines).encode())

    assert read_registry(file) == [
        Registration("acme/api"),
        Registration("acme/web.js"),
        Registration("a/.b", ".github/workflows/x.yml"),
    ]


@pytest.mark.parametrize("line", ["secret", "acme/secret, acme/b", "acme/secret/tree", "secret/..", "a/secret x.yml"])
def test_a_fault_is_named_by_its_line_and_not_its_text(file, line):
    file.write_text(f"a/secret\n{line}\n")

    with pytest.raises(SensorloopError, match="line 2") as error:
        read_registry(file)
    assert "secret" not in str(error.value).removeprefix(str(file))


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("a/b".encode("utf-16"), "not UTF-8"),
        ("".join(f"a/{n}\n" for n in range(MOST_REPOSITORIES + 1)).encode(), "Split it"),
        (None, "cannot be read"),
    ],
    ids=["encoding", "size", "missing"],
)
def test_an_unusable_file_is_refused_with_the_cause(file, data, cause):
    if data:
        file.write_bytes(data)

    with pytest.raises(SensorloopError, match=cause):
        read_registry(file)


def test_adding_keeps_every_line_and_respects_one_that_was_commented_out(file):
    before = b"# acme/toy: not ours\r\nother/lib\r\nACME/api ci.yml"
    file.write_bytes(before)

    for _ in range(2):
        add_to_registry(file, ["acme/api", "acme/toy", "acme/web"])

    assert file.read_bytes() == before + b"\r\nacme/web\r\n"
