"""A turn never makes a world exceed the limits of a world file, for any ruleset values."""

import pytest

from realmwar.campaign.commanders import appointments
from realmwar.campaign.economy import unit_creation
from realmwar.campaign.movement import pathfinding
from realmwar.campaign.orders import handlers
from realmwar.state.geography import MAX_REALMS
from tests.campaign.scenarios import (
    make_campaign_file,
    make_campaign_world,
    make_commander,
    make_march_sheet,
    make_troops,
    play_turn,
)
from tests.support.worlds import parse_world_file

RICH_REALMS = {"a": {"treasury": 10**12}, "b": {"treasury": 10**12}}
CERTAIN_REVOLT = {"revolt_chance": 1, "loyalty_gain": 0}


def make_recruit_sheet(region, men):
    return {"recruit": [{"region": region, "type": "heavy_infantry", "men": men}]}


def test_large_levy_or_revolt_creates_fewer_larger_units():
    regions = {"x": {"owner": "a", "revenue": 10**7}, "y": {"owner": "b", "revenue": 10**7, "loyalty": 0}}
    world = make_campaign_world(
        "economy", regions=regions, realms=RICH_REALMS, rules={"economy": {"unit_men": 1} | CERTAIN_REVOLT}
    )
    played_turn = play_turn(world, a=make_recruit_sheet("x", 3_000_000))
    assert sorted(played_turn.world.units.men) == [30_000] * 100 + [60_000] * 100
    for realm in ("a", "independents"):
        assert "formed 100" in played_turn.get_entries(realm, "units_enlarged")[0]["text"]


@pytest.mark.parametrize(
    ("free_capacity", "expected_men"), [(0, [0, 0]), (1, [0, 1000]), (2, [1000, 1000]), (5, [1000, 1000])]
)
def test_levies_share_remaining_unit_capacity_and_are_deferred_unpaid_at_limit(
    monkeypatch, free_capacity, expected_men
):
    monkeypatch.setattr(unit_creation, "MAX_UNITS", 1 + free_capacity)
    regions = {key: {"owner": key, "revenue": 10_000} for key in "ab"}
    world = make_campaign_world("economy", [make_troops("c", "z")], regions=regions, realms=RICH_REALMS)
    played_turn = play_turn(world, a=make_recruit_sheet("a", 1000), b=make_recruit_sheet("b", 1000))
    assert len(played_turn.world.units) <= 1 + free_capacity
    assert sorted(sum(entry["men"] for entry in played_turn.get_entries(realm)) for realm in "ab") == expected_men
    assert sum(entry["money"] for realm in "ab" for entry in played_turn.get_entries(realm, "recruited")) == -10 * sum(
        expected_men
    )
    deferred_count = sum(played_turn.count_entries(realm, "levy_held_back") for realm in "ab")
    assert deferred_count == len(played_turn.world_file["levies"]) == expected_men.count(0)


def test_revolt_creates_no_units_at_unit_limit(monkeypatch):
    monkeypatch.setattr(unit_creation, "MAX_UNITS", 0)
    played_turn = play_turn(
        make_campaign_world("economy", regions={"x": {"owner": "a", "loyalty": 0}}, rules={"economy": CERTAIN_REVOLT})
    )
    assert (played_turn.get_owner("x"), len(played_turn.world.units)) == ("independents", 0)


def test_no_independent_realm_is_created_at_realm_limit():
    commanders = [make_commander("chief", "a", "x", seniority=1), make_commander("kay", "a", "x", loyalty=0)]
    rules = {"economy": CERTAIN_REVOLT | {"rebels_per_revenue": 0}, "commanders": {"rebellion_chance": 1}}
    world_file = make_campaign_file("economy commanders", [], "", {"x": {"owner": "a", "loyalty": 0}}, rules=rules)
    world_file |= {"commanders": commanders}
    assert {"revolted", "rebelled"} <= play_turn(parse_world_file(world_file)).get_entry_kinds("a")
    world_file["realms"] += [{"key": f"r{index}"} for index in range(MAX_REALMS - 3)]
    assert len(play_turn(parse_world_file(world_file)).world.realms) == MAX_REALMS


@pytest.mark.parametrize(
    ("module", "limit_name", "section", "order_kind", "fields"),
    [
        (appointments, "MAX_COMMANDERS", "commanders", "appoint", {}),
        (handlers, "MAX_SPIES", "spies", "spy", {}),
        (handlers, "MAX_LEVIES", "levies", "recruit", {"type": "archers", "men": 10**6}),
    ],
)
def test_order_that_exceeds_entity_limit_is_dropped_and_reported(
    monkeypatch, module, limit_name, section, order_kind, fields
):
    monkeypatch.setattr(module, limit_name, 1)
    world = make_campaign_world("economy commanders intelligence", regions={"x": "a", "y": "a"}, realms=RICH_REALMS)
    played_turn = play_turn(world, a={order_kind: [{"region": key} | fields for key in "xy"]})
    assert (len(played_turn.world_file[section]), played_turn.count_entries("a", "world_full")) == (1, 1)


def test_march_that_exceeds_step_limit_is_dropped(monkeypatch):
    monkeypatch.setattr(pathfinding, "MAX_PATH_STEPS", 3)
    world = make_campaign_world("movement", routes="p q 1, q r 1", commanders=[make_commander("kay", "a", "p")])
    assert play_turn(world, a=make_march_sheet("kay", "q", path=["r"])).get_regions("kay") == ["q"]
    played_turn = play_turn(world, a=make_march_sheet("kay", "p", path=["r"]))
    assert played_turn.get_entry_kinds("a") == {"way_too_long"}


def test_starting_funds_are_capped_at_world_file_maximum():
    world_file = make_campaign_file(
        "economy",
        [make_troops("a", "x", 10**9)] * 10_000,
        regions={"x": "a"},
        rules={"economy": {"upkeep_share": 100, "starting_turns": 1000}},
    )
    world_file["rules"]["troop_types"] = {"heavy_infantry": {"cost": 10**6}}
    played_turn = play_turn(parse_world_file(world_file))
    assert played_turn.get_entries("a", "starting_funds")[0]["money"] == 10**18
    assert parse_world_file(played_turn.world_file).realms.treasury[0] >= 0
