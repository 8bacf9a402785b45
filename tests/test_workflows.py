import pytest

from sensorloop.workflows import own_steps


def actions(step):
    return [found.action for found in own_steps("a.yml", f"on: push\njobs: {{daily: {{steps: [{step}]}}}}")]


@pytest.mark.parametrize(
    ("uses", "found"),
    [
        ("acme/sensorloop@v1", ["run"]),
        ("Acme/SensorLoop-action@v1", ["run"]),
        ("acme/sensorloop/triage@v1", ["triage"]),
        ("./.github/actions/sensorloop", ["run"]),
        ("sensorloop/checkout@v1", []),
        ("acme/nonsensorloops@v1", []),
        ("actions/checkout@sensorloop", []),
    ],
)
def test_a_step_is_known_by_its_repositorys_name_in_any_style(uses, found):
    assert actions(f"{{uses: '{uses}'}}") == found


def test_text_that_only_looks_like_a_step_is_none():
    assert actions("{run: 'echo uses: acme/sensorloop@v1'}") == []
    assert actions("[" * 5000 + "sensorloop") == []
