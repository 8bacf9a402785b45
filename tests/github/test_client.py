import graphql
import pytest

from sensorloop.github.client import GitHub, operations
from sensorloop.github.errors import NotFound
from sensorloop.github.limits import PageSize
from sensorloop.settings import Settings
from tests.fakes.graph import schema


@pytest.mark.parametrize("name", operations())
def test_every_query_is_valid_against_githubs_schema(name):
    assert graphql.validate(schema(), operations()[name]) == []


def test_a_reader_cannot_write(github):
    with pytest.raises(TypeError):
        GitHub(Settings()).get("issues.create_comment", issue_number=1, body="Hello")
    assert not github.requests


def test_a_name_cannot_reach_another_endpoint(github):
    with pytest.raises(NotFound):
        GitHub(Settings()).get("git.get_ref", ref="heads/../../../pulls")
    assert not github.requests


def test_a_token_in_the_environment_does_not_replace_the_given_one(github, monkeypatch):
    monkeypatch.setenv("GITHUB_JWT_TOKEN", "another")

    assert GitHub(Settings()).get("repos.get")["default_branch"] == "main"


def test_a_page_grows_back_but_not_to_a_size_that_always_fails():
    size, tried = PageSize(100), []
    for _ in range(30):
        tried.append(size.value)
        size.failed() if size.value > 50 else size.succeeded()

    assert tried.count(100) == 2
    assert size.value == 50


def test_a_page_does_not_grow_after_a_slow_reply():
    size = PageSize(100, first=25)
    size.succeeded(seconds=7)
    assert size.value == 25
    size.succeeded(seconds=1)
    assert size.value == 50
