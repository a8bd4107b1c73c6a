from dataclasses import replace

import pytest

from realms.actions.stances import assign_captains
from realmwar.formats.world_files.writer import build_world_file
from tests.support.random_worlds import generate_random_world_file, shuffle_world_file
from tests.support.worlds import parse_world_file
from turns.actions.world_writer import write_world
from turns.queries.world import load_game_world


def build_sorted_world_file(world):
    world_file = build_world_file(world)
    for relation in world_file["relations"]:
        relation["between"].sort()
    return {
        name: sorted(section, key=str) if isinstance(section, list) else section for name, section in world_file.items()
    }


def generate_detailed_world_file(seed, **sizes):
    world_file = generate_random_world_file(seed, **sizes)
    world_file["units"][seed] |= {
        "attack": 12.5,
        "name": "O'Brien \\ %s\"",
        "meta": {"b": "\0", "a": [1]},
        "captain": "ann",
    }
    world_file["regions"][seed] |= {"x": 1.5, "y": -2, "walls": seed}
    return world_file | {"routes": [{"from": "region-0", "to": f"region-{seed}", "kind": "sea", "points": seed}]}


def test_a_stored_world_loads_unchanged(create_test_game):
    assert build_world_file(
        load_game_world(create_test_game(generate_detailed_world_file(1))).world
    ) == build_world_file(parse_world_file(generate_detailed_world_file(1)))


@pytest.mark.parametrize("sizes", [{}, {"realms": 3, "regions": 5, "units": 40}, {"realms": 9, "units": 200}])
def test_write_world_replaces_any_world_and_changes_no_other_game(create_test_game, sizes):
    game, other_game = (
        create_test_game(generate_detailed_world_file(1)),
        create_test_game(generate_detailed_world_file(1), "other"),
    )
    unit_id = game.units.get(key="unit-3").pk
    expected_world = parse_world_file(shuffle_world_file(generate_detailed_world_file(2, **sizes), 3))
    write_world(game, load_game_world(game), expected_world)
    assert build_sorted_world_file(load_game_world(game).world) == build_sorted_world_file(expected_world)
    assert game.units.get(key="unit-3").pk == unit_id
    assert build_sorted_world_file(load_game_world(other_game).world) == build_sorted_world_file(
        parse_world_file(generate_detailed_world_file(1))
    )


def test_a_captain_assigned_during_a_turn_is_kept_when_the_turn_changes_another_captain(create_test_game):
    game = create_test_game(generate_detailed_world_file(1))
    loaded, unit = load_game_world(game), game.units.get(key="unit-3")
    assign_captains(unit.realm, {unit.key: "Kay"}, "ann")
    units = loaded.world.units.replace_rows([1], captain="")
    write_world(game, loaded, replace(loaded.world, units=units.replace_columns(men=units.men + 1)))
    assert list(game.units.exclude(captain="").values_list("captain", "men")) == [("Kay", unit.men + 1)]


def test_a_captain_assigned_during_a_turn_is_cleared_when_the_unit_changes_realm(create_test_game):
    game = create_test_game(generate_detailed_world_file(1))
    loaded, unit = load_game_world(game), game.units.get(key="unit-3")
    assign_captains(unit.realm, {unit.key: "Kay"}, "ann")
    units = loaded.world.units
    write_world(game, loaded, replace(loaded.world, units=units.replace_columns(realm=(units.realm == 0) * 1)))
    assert game.units.get(key="unit-3").captain == ""
