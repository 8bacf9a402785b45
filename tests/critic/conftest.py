import pytest

from sensorloop.critic.critic import Critic
from sensorloop.settings import Settings


@pytest.fixture
def critic(model):
    return Critic.of(Settings.load())
