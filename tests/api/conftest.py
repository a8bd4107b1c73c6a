import pytest

from tests.api.scenario import ApiScenario


@pytest.fixture
def scenario(create_test_game, play_next_turn):
    return ApiScenario(create_test_game, play_next_turn)
