import pytest

from sensorloop.critic.critic import Critic
from sensorloop.settings import Settings


@pytest.fixture
def critic(model):
    return Critic.of(Settings.load())


@pytest.fixture
def qualification():
    """Here a run asks the scripted server about each seeded case."""
