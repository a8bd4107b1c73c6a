"""A turn builds its campaign state once, and once more for each load of a stored `PreBattleState`."""

from unittest import mock

import pytest

from realmwar.campaign.context import TurnContext
from realmwar.core.rng import derive_secret
from realmwar.core.serialization import deserialize_value, serialize_value
from realmwar.formats.shipped import MEDITERRANEAN_PATH
from realmwar.formats.world_files.reader import read_world
from realmwar.turns.digest import compute_turn_digest
from realmwar.turns.resolution import PreBattleState, complete_turn, compute_turn, prepare_battles, resolve_region_batch
from realmwar.turns.world import TurnOrders

SECRET = derive_secret(3)


@pytest.fixture(scope="module")
def world():
    return read_world(MEDITERRANEAN_PATH)


@pytest.fixture
def context_constructor(world):
    """A spy on `TurnContext.__init__`, which runs once for each state that is built from a world."""
    with mock.patch.object(TurnContext, "__init__", autospec=True, side_effect=TurnContext.__init__) as spy:
        yield spy


def test_turn_builds_campaign_state_once(world, context_constructor):
    compute_turn(world, TurnOrders(), SECRET, 1)
    assert context_constructor.call_count == 1


def test_loaded_checkpoint_rebuilds_campaign_state_once(world, context_constructor):
    expected_digest = compute_turn_digest(compute_turn(world, TurnOrders(), SECRET, 1))
    blob = serialize_value(prepare_battles(world, TurnOrders(), SECRET, 1))
    context_constructor.reset_mock()

    pre_battle = deserialize_value(PreBattleState, blob)
    resolution = complete_turn(pre_battle, [resolve_region_batch(pre_battle, index, 3) for index in range(3)])

    assert context_constructor.call_count == 1
    assert compute_turn_digest(resolution) == expected_digest
