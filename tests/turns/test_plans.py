"""Stored plans, from the order to the battle."""

import pytest

from battles.actions import MAX_PLANS, remove_plan, save_plan
from battles.queries import get_realm_plans
from realmwar.analysis.simulations import simulate_turn
from realmwar.battles.plans.standing import ArmyPlan
from realmwar.core.errors import ConflictError, ValidationError
from realmwar.diplomacy.sides import form_confrontations
from realmwar.formats.world_files.writer import build_world_file
from realmwar.turns.waves import build_battle_batch
from tests.support.worlds import make_unit, make_world_file, parse_world_file
from turns.actions.rollback import roll_back_game
from turns.actions.sealing import seal_turn
from turns.queries.world import load_game_world

UNITS = [make_unit("a", 300), make_unit("a", 200), make_unit("a", 50, region="camp"), make_unit("b", 400, "defensive")]
WORLD_FILE = make_world_file(UNITS, {"a b": "war"})


def make_withdrawal_plan(*keys, **fields):
    return {"units": [{"key": key, "order": "withdraw"} for key in keys]} | fields


def get_unit_fates(game, turn):
    return {unit["key"]: unit["fate"] for unit in game.battles.get(turn=turn).load_report().build_document()["units"]}


def get_followed_plans(*plans):
    """Return, by unit key, the key of the first unit in the plan that the unit follows."""
    entries = [{"key": f"p{index}", "realm": "a"} | plan for index, plan in enumerate(plans)]
    world = parse_world_file(WORLD_FILE | {"plans": entries})
    context = world.build_battle_context(world.derive_region_seeds(b""))
    batch = build_battle_batch(context, form_confrontations(context, world.rules.diplomacy))
    pairs = zip(world.units.key[batch.fighters.unit], batch.fighters.plan, strict=True)
    return {key: batch.plans[plan].units[0].key for key, plan in pairs if plan >= 0}


def test_an_army_follows_the_plan_that_names_most_of_its_men_there():
    assert get_followed_plans(make_withdrawal_plan("a2", "a3"), make_withdrawal_plan("a1")) == {"a1": "a1", "a2": "a1"}
    assert get_followed_plans(make_withdrawal_plan("a3")) == {}


def test_a_plan_for_one_side_is_not_followed_on_the_other():
    assert get_followed_plans(
        make_withdrawal_plan("a1", side="defender"), make_withdrawal_plan("a2", side="attacker")
    ) == {"a1": "a2", "a2": "a2"}


def test_a_plan_never_commands_another_realms_unit():
    world_file = WORLD_FILE | {"plans": [{"key": "p", "realm": "a"} | make_withdrawal_plan("b1")]}
    assert (
        simulate_turn(parse_world_file(world_file), b"")["battles"]
        == simulate_turn(parse_world_file(WORLD_FILE), b"")["battles"]
    )


def test_a_plan_applies_from_the_open_turn_until_it_is_removed(create_test_game, play_next_turn):
    game = create_test_game(WORLD_FILE | {"units": [unit | {"men": unit["men"] * 10} for unit in WORLD_FILE["units"]]})
    realm = game.realms.get(key="a")
    seal_turn(game)
    assert save_plan(realm, "away", ArmyPlan(**make_withdrawal_plan("a1", "a2")), "ann").effective_turn == 2
    play_next_turn(game)
    assert get_unit_fates(game, 1)["a1"] != "withdrew"
    for turn in (2, 3):
        play_next_turn(game)
        assert (get_unit_fates(game, turn)["a1"], get_realm_plans(game, realm)["away"].effective_turn) == (
            "withdrew",
            None,
        )
    assert remove_plan(realm, "away", "ann") == 4
    assert get_realm_plans(game, realm) == {}
    play_next_turn(game)
    assert len(load_game_world(game).world.plans) == 0
    roll_back_game(game, 3)
    game.refresh_from_db()
    assert list(get_realm_plans(game, realm)) == ["away"]


def test_a_stale_plan_fails_neither_a_turn_nor_an_export_nor_its_next_edit(create_test_game, play_next_turn):
    game = create_test_game(WORLD_FILE)
    events = (
        "event_trigger\nid gone\nunit_destroyed a2\n\nevent_result\ntrigger_id gone\ncommand_unit a1\norder withdraw"
    )
    plan = {"units": [{"key": "a1"}, {"key": "a2"}], "events": events}
    save_plan(game.realms.get(key="a"), "p", ArmyPlan(**plan), "ann")
    game.units.get(key="a2").delete()
    play_next_turn(game)
    assert get_unit_fates(game, 1)["a1"] == "withdrew", "a unit that is gone counts as destroyed"
    exported_file = build_world_file(load_game_world(game).world)
    assert exported_file["plans"] == [{"key": "p", "realm": "a", "format": 1} | plan]
    assert build_world_file(parse_world_file(exported_file)) == exported_file
    assert save_plan(game.realms.get(key="a"), "p", ArmyPlan(**plan, side="attacker"), "ann").effective_turn == 2


def test_a_plan_names_only_its_realms_units(create_test_game):
    realm = create_test_game(WORLD_FILE).realms.get(key="a")
    with pytest.raises(ValidationError) as error_info:
        save_plan(realm, "p", ArmyPlan(**make_withdrawal_plan("a1", "b1", "b9")), "ann")
    assert [str(issue) for issue in error_info.value.issues] == [
        "units[1].key: no such unit: 'b1'",
        "units[2].key: no such unit: 'b9'",
    ]


def test_a_realm_keeps_a_limited_number_of_plans(create_test_game):
    plans = [{"key": f"p{index}", "realm": "a"} | make_withdrawal_plan("a1") for index in range(MAX_PLANS)]
    realm = create_test_game(WORLD_FILE | {"plans": plans}).realms.get(key="a")
    save_plan(realm, "p0", ArmyPlan(**make_withdrawal_plan("a2")), "ann")
    with pytest.raises(ConflictError, match="may keep 100 plans"):
        save_plan(realm, "another", ArmyPlan(**make_withdrawal_plan("a2")), "ann")


def test_a_regions_battlefield_is_explicit_or_independent_of_the_secret():
    def get_battlefield(secret, **region):
        world = parse_world_file(WORLD_FILE | {"regions": [{"key": "ford"} | region, {"key": "camp"}]})
        context = world.build_battle_context(world.derive_region_seeds(secret))
        battles = build_battle_batch(context, form_confrontations(context, world.rules.diplomacy)).battles
        assert build_world_file(world)["regions"][0].get("features") == region.get("features")
        return battles.features[0], battles.site[0]

    assert get_battlefield(b"a") == get_battlefield(b"b")
    assert (get_battlefield(b"a")[0], get_battlefield(b"a", features=[])[0]) == (None, ())
    assert get_battlefield(b"a", features=[{"kind": "hill", "y": 100}])[0][0].kind == "hill"
