"""Complete turns with several campaign systems enabled, and computer-controlled realms."""

import random
from dataclasses import replace

import pytest

from realmwar.campaign.ai import generate_computer_orders
from realmwar.campaign.orders.table import CampaignOrderTable
from realmwar.campaign.reports.entries import ReportEntryKind
from realmwar.campaign.reports.templates import TEMPLATES_BY_SECTION
from realmwar.campaign.ruleset import SYSTEM_NAMES
from realmwar.core.errors import ValidationError
from realmwar.core.rng import derive_secret
from realmwar.core.serialization import deserialize_value, serialize_value
from realmwar.formats.shipped import MEDITERRANEAN_PATH
from realmwar.formats.world_files.generator import generate_world_file
from realmwar.formats.world_files.reader import read_world
from realmwar.formats.world_files.writer import build_world_file
from realmwar.turns.digest import compute_turn_digest
from realmwar.turns.fog import build_fogged_world
from realmwar.turns.resolution import PreBattleState, complete_turn, compute_turn, prepare_battles, resolve_region_batch
from realmwar.turns.waves import BatchResult
from realmwar.turns.world import TurnOrders
from tests.campaign.scenarios import (
    make_campaign_file,
    make_campaign_world,
    make_commander,
    make_march_sheet,
    make_troops,
    play_turn,
)
from tests.campaign.simulation import simulate_campaign
from tests.support.worlds import parse_world_file

SECRET = derive_secret(3)


@pytest.fixture(scope="module")
def history():
    return simulate_campaign(read_world(MEDITERRANEAN_PATH), 3, 50)


def test_shipped_campaign_stays_active_and_reports_reconcile(history):
    assert len(history.initial_world.regions) >= 80
    assert history.is_alive(), str(history)


def test_export_after_fifty_turns_preserves_state_and_next_digest(history):
    world_file = build_world_file(history.final_world)
    loaded_world = parse_world_file(world_file)
    assert build_world_file(loaded_world) == world_file
    assert compute_turn_digest(compute_turn(loaded_world, TurnOrders(), SECRET, 51)) == compute_turn_digest(
        compute_turn(history.final_world, TurnOrders(), SECRET, 51)
    )


def test_results_are_independent_of_row_order_and_batching():
    world_file = build_world_file(simulate_campaign(read_world(MEDITERRANEAN_PATH), 3, 3).final_world)
    rng = random.Random(1)
    shuffled_file = {
        name: rng.sample(section, len(section)) if isinstance(section, list) else section
        for name, section in world_file.items()
    }
    original_world, shuffled_world = parse_world_file(world_file), parse_world_file(shuffled_file)
    for turn in range(4, 12):
        pre_battle = deserialize_value(
            PreBattleState, serialize_value(prepare_battles(shuffled_world, TurnOrders(), SECRET, turn))
        )
        unbatched_resolution = compute_turn(original_world, TurnOrders(), SECRET, turn)
        batched_resolution = complete_turn(
            pre_battle,
            [
                deserialize_value(BatchResult, serialize_value(resolve_region_batch(pre_battle, batch_index, 3)))
                for batch_index in (2, 0, 1)
            ],
        )
        assert compute_turn_digest(unbatched_resolution) == compute_turn_digest(batched_resolution)
        assert all(
            unbatched_resolution.report_data.build_realm_report(key)
            == batched_resolution.report_data.build_realm_report(key)
            for key in original_world.realms.key
        )
        original_world, shuffled_world = unbatched_resolution.world, batched_resolution.world


@pytest.mark.parametrize(
    ("section", "field", "value"),
    [
        ("realms", "treasury", 77_777),
        ("regions", "loyalty", 77),
        ("routes", "attrition", 3),
        ("commanders", "popularity", 9),
        ("spies", "task", "bribe"),
        ("levies", "men", 9999),
        ("garrisons", "risk", 3),
        ("units", "commander", "kay"),
    ],
)
def test_digest_covers_campaign_state(section, field, value):
    location_fields = {"realm": "a", "region": "y"}
    file_sections = {
        "spies": [dict(location_fields)],
        "levies": [location_fields | {"men": 5000}],
        "garrisons": [location_fields | {"risk": 1}],
    }
    world_file = make_campaign_file(
        "movement",
        [make_troops("a", "y")],
        "x y 4",
        commanders=[make_commander("kay", "a", "x", stores=0)],
        **file_sections,
    )
    original_digest = compute_turn_digest(compute_turn(parse_world_file(world_file), TurnOrders(), SECRET, 1))
    world_file[section][0][field] = value
    assert compute_turn_digest(compute_turn(parse_world_file(world_file), TurnOrders(), SECRET, 1)) != original_digest


@pytest.mark.parametrize("system", SYSTEM_NAMES)
def test_each_system_can_be_enabled_or_disabled_independently(system):
    for base, enabled in (("confrontation", True), ("campaign", False)):
        rules = {"base": base, "battle": {"model": "strategic"}, "campaign": {system: {"enabled": enabled}}}
        world = parse_world_file(generate_world_file(4, 24, 120, seed=2) | {"rules": rules})
        assert simulate_campaign(world, 1, 4).final_world.campaign.turns_played == 4


@pytest.mark.parametrize(
    "file_sections", [{}, {"realms": [{"key": "a", "computer": True}]}, {"regions": [{"key": "x"}]}]
)
def test_nearly_empty_campaign_resolves(file_sections):
    world = parse_world_file({"rules": {"base": "campaign"}} | file_sections)
    assert simulate_campaign(world, 1, 2).final_world.campaign.turns_played == 2


def test_world_without_campaign_fields_gets_default_commanders_and_treasury():
    world_file = {
        "rules": {"base": "campaign"},
        "realms": [{"key": "aldor"}],
        "regions": [{"key": "ford", "owner": "aldor"}, {"key": "keep"}],
        "routes": [{"from": "ford", "to": "keep", "points": 10}],
        "units": [{"key": "a1", "realm": "aldor", "region": "ford", "men": 200}],
    }
    played_turn = play_turn(parse_world_file(world_file), aldor=make_march_sheet("aldor-1", "keep"))
    assert played_turn.get_regions("a1") == ["keep"]
    assert played_turn.units["a1"]["men"] == 200
    assert played_turn.get_owner("keep") == "aldor"


def test_invalid_orders_are_reported_and_valid_orders_are_applied():
    world = make_campaign_world(
        "movement economy",
        [make_troops("a", "x"), make_troops("b", "y")],
        "x z 4",
        {"x": "a"},
        commanders=[make_commander("kay", "a", "x"), make_commander("lot", "a", "x"), make_commander("bors", "b", "y")],
    )
    marches = [{"commander": "bors", "destination": "z"}, {"commander": "lot", "destination": "gone"}]
    sheet = {
        "march": [*marches, {"commander": "kay", "destination": "z", "units": ["a1", "b1"]}],
        "recruit": [{"region": "x", "type": "dragons", "men": 1}, {"region": "y", "type": "archers", "men": 1}],
        "spy": [{"region": "y"}],
    }
    played_turn = play_turn(world, a=sheet)
    failure_kinds = {entry["kind"] for entry in played_turn.get_entries("a") if entry["failed"]}
    assert failure_kinds == {
        "no_such_commander",
        "no_such_region",
        "no_such_unit",
        "no_such_troops",
        "not_held",
        "system_off",
    }
    assert played_turn.get_regions("a1", "b1", "bors") == ["z", "y", "y"]


def test_every_report_entry_kind_has_one_template():
    assert sorted(kind for templates in TEMPLATES_BY_SECTION.values() for kind in templates) == list(ReportEntryKind)


@pytest.mark.parametrize(
    ("file_sections", "expected_message"),
    [
        ({"commanders": [make_commander("kay", "z", "x")]}, "commanders[0].realm (key 'kay'): unknown realm 'z'"),
        ({"commanders": [make_commander("kay", "a", "x", destination="xx")]}, "unknown region 'xx'; did you mean 'x'?"),
        ({"commanders": [make_commander("kay", "a", "x", path="x,y")]}, "'x,y' is no region"),
        (
            {
                "commanders": [make_commander("kay", "b", "x")],
                "units": [make_troops("a", "x", key="u", commander="kay")],
            },
            "serves another realm",
        ),
        ({"spies": [{"realm": "a", "region": "x"}] * 2}, "spies[1]: duplicate of spies[0]"),
        ({"realms": [{"key": "a", "profile": "roman"}, {"key": "b"}]}, "unknown profile 'roman'"),
        ({"rules": {"campaign": {"troops": {"archer": {"siege": 2}}}}}, "did you mean 'archers'?"),
    ],
)
def test_invalid_campaign_file_is_rejected_with_path_and_cause(file_sections, expected_message):
    with pytest.raises(ValidationError) as exc_info:
        parse_world_file(make_campaign_file("movement", regions={"x": "a"}) | file_sections)
    assert expected_message in str(exc_info.value)


def generate_orders_by_realm(world):
    orders = list(
        generate_computer_orders(world.build_campaign_state(SECRET), CampaignOrderTable.from_rows([])).iter_rows()
    )
    return [[order for order in orders if order[0] == realm_index] for realm_index in range(len(world.realms))]


def test_computer_orders_depend_only_on_visible_state():
    world = read_world(MEDITERRANEAN_PATH)
    baseline_orders = generate_orders_by_realm(world)
    for realm_index, key in enumerate(world.realms.key):
        fogged_view = build_fogged_world(world, realm_index, SECRET)
        is_foreign, is_hidden = world.units.realm != realm_index, ~fogged_view.visible_regions[world.units.region]
        units = world.units.replace_rows(is_foreign, stance=0, morale=1).replace_rows(
            is_foreign & is_hidden, men=99_999
        )
        is_other_realm = [realm_key != key for realm_key in world.realms.key]
        commanders = world.campaign.commanders.replace_columns(skill=10 - world.campaign.commanders.skill)
        altered_world = replace(
            world,
            units=units,
            realms=world.realms.replace_rows(is_other_realm, treasury=1, computer=False),
            regions=world.regions.replace_rows(world.regions.owner != realm_index, loyalty=0),
            campaign=replace(world.campaign, commanders=commanders),
        )
        assert generate_orders_by_realm(altered_world)[realm_index] == baseline_orders[realm_index]
    assert sum(map(len, baseline_orders)) > 30


def make_computer_world(units, regions, routes, other_commanders=(), **options):
    systems, realms = "computer movement engagement retreats sieges", {"a": {"computer": True}}
    return make_campaign_world(
        f"{systems} intelligence",
        units,
        routes,
        regions,
        realms=realms,
        commanders=[make_commander("kay", "a", "home", seniority=1), *other_commanders],
        **options,
    )


def test_computer_attacks_weak_region_and_relieves_besieged_city():
    army, routes = [make_troops("a", "home", 3000), make_troops("a", "home", 100)], "home p 4, home q 4"
    attack_world = make_computer_world(
        [*army, make_troops("b", "p", 9000), make_troops("b", "q")], {"home": "a", "p": "b", "q": "b"}, routes
    )
    assert play_turn(attack_world).get_regions("a1", "a2") == ["q", "home"]
    regions = {"home": "a", "p": {"owner": "a", "siege_turns": 1}, "q": {"owner": "b", "revenue": 100}}
    assert play_turn(
        make_computer_world([*army, make_troops("b", "p"), make_troops("a", "p", 500)], regions, routes)
    ).get_regions("a1") == ["p"]


def test_player_orders_override_computer_and_control_can_be_toggled():
    world = make_computer_world(
        [make_troops("a", "home", 3000), make_troops("a", "home", 100)], {"home": "a", "q": "b"}, "home p 4, home q 4"
    )
    assert play_turn(world, a=make_march_sheet("kay", "p")).get_regions("kay") == ["p"]
    manual_turn = play_turn(world, a={"computer": False})
    assert manual_turn.get_regions("kay") == manual_turn.play_next_turn().get_regions("kay") == ["home"]
    assert manual_turn.play_next_turn(a={"computer": True}).get_regions("kay") != ["home"]


@pytest.mark.parametrize(("units", "destination"), [(["a1"], "p"), (None, "p"), (["a1"], None)])
def test_computer_does_not_reassign_units_assigned_by_player(units, destination):
    army, regions = [make_troops("a", "home", 3000), make_troops("a", "home", 100)], {"home": "a", "q": "b"}
    world = make_computer_world(army, regions, "home p 4, home q 4", [make_commander("lot", "a", "home")])
    played_turn = play_turn(world, a=make_march_sheet("lot", destination, units=units))
    assert (played_turn.get_regions("a1"), played_turn.units["a1"]["commander"]) == ([destination or "home"], "lot")


def test_computer_does_not_move_units_awaiting_pickup_by_player_march():
    army, regions = [make_troops("a", "home", 3000), make_troops("a", "home", 100)], {"home": "a", "q": "b"}
    world = make_computer_world(army, regions, "far home 80, home p 4, home q 4", [make_commander("lot", "a", "far")])
    played_turn = play_turn(world, a=make_march_sheet("lot", "p", path=["home"], units=["a1"])).play_next_turn()
    assert (played_turn.units["a1"].get("commander"), played_turn.get_regions("lot")) == ("lot", ["far"])


def test_computer_keeps_player_levy():
    rules = {"lands": {"plains": {"recruits": {"archers": 20}}}}
    realms = {"a": {"computer": True, "treasury": 10**8}}
    world = make_campaign_world(
        "computer economy", regions={"x": "a"}, realms=realms, rules=rules | {"computer": {"levy_chance": 1}}
    )
    played_turn = play_turn(world, a={"recruit": [{"region": "x", "type": "archers", "men": 50_000}]})
    for _ in range(5):
        played_turn = played_turn.play_next_turn()
    assert played_turn.world_file["levies"] == [
        {"realm": "a", "region": "x", "type": "archers", "men": 50_000 - 6 * 6000}
    ]


def test_sieges_end_and_regions_recover_when_their_systems_are_disabled():
    damaged_region = {"owner": "a", "siege_turns": 3, "relief_failed": True, "sacked_turns": 2, "devastation": 50}
    first_turn = play_turn(make_campaign_world("economy", regions={"x": damaged_region}))
    state = [
        first_turn.regions["x"].get(name) for name in ("siege_turns", "relief_failed", "sacked_turns", "devastation")
    ]
    assert (state, "siege_lifted" in first_turn.get_entry_kinds("a")) == ([None, None, 1, 45], True)
    assert first_turn.play_next_turn().get_entries("a", "revenue")[0]["money"] == 330


@pytest.mark.parametrize(
    ("realm_count", "region_count", "unit_count"), [(1, 1, 0), (2, 2, 3), (7, 50, 300), (30, 31, 10)]
)
def test_generated_world_of_any_size_gives_every_realm_a_region_and_resolves(realm_count, region_count, unit_count):
    world = parse_world_file(generate_world_file(realm_count, region_count, unit_count, seed=4))
    assert len(set(world.regions.owner)) == realm_count
    assert len(world.regions) == region_count
    assert len(world.units) == unit_count
    assert simulate_campaign(world, 1, 2).final_world.campaign.turns_played == 2
