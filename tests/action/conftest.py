import pytest

from tests.action.project import export
from tests.action.runner import Runner
from tests.fakes.triage import TriageGitHub


@pytest.fixture(scope="session")
def action(tmp_path_factory):
    return export(tmp_path_factory.mktemp("action"))


@pytest.fixture
def runner(tmp_path, action, github):
    TriageGitHub(github)  # the status issue's routes
    return Runner(tmp_path, action, github)


@pytest.fixture
def agent(runner, model):
    """The scripted model, at the address that the workflow is given."""
    runner.inputs["anthropic-base-url"] = model.url
    return model
