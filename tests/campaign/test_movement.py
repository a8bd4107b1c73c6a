"""Movement: speed, interception, sea transport, attrition and pathfinding."""

import heapq
import random

import pytest

from realmwar.campaign.movement.network import TravelMode
from realmwar.campaign.movement.pathfinding import find_shortest_path
from tests.campaign.scenarios import (
    make_campaign_world,
    make_commander,
    make_fleet,
    make_march_sheet,
    make_replicated_world,
    make_troops,
    play_turn,
)

LINEAR_ROUTES = "p q 4, q r 4, r s 4, s t 4"
KAY = make_commander("kay", "a", "p")


def make_march_world(units, routes=LINEAR_ROUTES, commanders=(KAY,), systems="movement", **options):
    return make_campaign_world(systems, units, routes, commanders=list(commanders), **options)


def test_standard_troops_move_twelve_points_per_turn_and_continue_next_turn():
    first_turn = play_turn(make_march_world([make_troops("a", "p")]), a=make_march_sheet("kay", "t"))
    assert first_turn.get_regions("kay", "a1") == ["s", "s"]
    second_turn = first_turn.play_next_turn()
    assert second_turn.get_regions("kay", "a1") == ["t", "t"]
    assert "arrived" in second_turn.get_entry_kinds("a")
    assert "destination" not in second_turn.commanders["kay"]


def test_long_route_takes_several_turns():
    played_turn = play_turn(make_march_world([make_troops("a", "p")], "p q 30"), a=make_march_sheet("kay", "q"))
    assert [
        played_turn.get_regions("a1"),
        played_turn.play_next_turn().get_regions("a1"),
        played_turn.play_next_turn().play_next_turn().get_regions("a1"),
    ] == [["p"], ["p"], ["q"]]


def test_units_omitted_from_march_order_stay():
    played_turn = play_turn(
        make_march_world([make_troops("a", "p"), make_troops("a", "p")]), a=make_march_sheet("kay", "q", units=["a2"])
    )
    assert played_turn.get_regions("a1", "a2") == ["p", "q"]


@pytest.mark.parametrize(
    ("troop_types", "activity", "expected_distance"),
    [
        (["light_cavalry"], 5, 24),
        (["light_cavalry", "heavy_infantry"], 5, 12),
        (["light_cavalry", "engines"], 5, 7),
        (["heavy_infantry"], 10, 14),
        (["heavy_infantry"], 0, 9),
        ([], 5, 36),
    ],
)
def test_speed_depends_on_slowest_unit_and_commander_activity(troop_types, activity, expected_distance):
    routes = ", ".join(f"r{step} r{step + 1} 1" for step in range(40))
    units = [make_troops("a", "r0", type=troop_type) for troop_type in troop_types]
    world = make_march_world(
        units, routes, [make_commander("kay", "a", "r0", activity=activity)], "movement commanders"
    )
    assert play_turn(world, a=make_march_sheet("kay", "r40")).get_regions("kay") == [f"r{expected_distance}"]


def test_units_picked_up_en_route_move_only_for_remaining_time():
    # The commander alone reaches q in 4 twelfths of the turn. The remaining 8 take the unit to r but not to s.
    played_turn = play_turn(
        make_march_world([make_troops("a", "q")], "p q 12, q r 8, r s 1"),
        a=make_march_sheet("kay", "s", path=["q"], units=["a1"]),
    )
    assert played_turn.get_regions("kay", "a1") == ["r", "r"]


def test_adding_units_to_march_resets_route_progress():
    first_turn = play_turn(
        make_march_world([make_troops("a", "p"), make_troops("a", "p")], "p q 20"),
        a=make_march_sheet("kay", "q", units=["a1"]),
    )
    assert first_turn.play_next_turn(a=make_march_sheet("kay", "q", units=["a1"])).get_regions("a1") == ["q"]
    assert first_turn.play_next_turn(a=make_march_sheet("kay", "q", units=["a1", "a2"])).get_regions("a1", "a2") == [
        "p",
        "p",
    ]


def test_ordered_units_off_the_path_are_reported():
    played_turn = play_turn(make_march_world([make_troops("a", "t")]), a=make_march_sheet("kay", "q", units=["a1"]))
    assert played_turn.get_regions("a1") == ["t"]
    assert "left_behind" in played_turn.get_entry_kinds("a")


@pytest.mark.parametrize(
    ("blocker", "expected_region"),
    [
        (make_troops("b", "q", 100), "q"),
        (make_troops("b", "q", 99), "s"),
        (make_troops("c", "q", 500), "s"),
        (make_troops("c", "q", 500, stance="aggressive"), "q"),
        (make_fleet("b", "q"), "s"),
    ],
)
def test_march_stops_at_hostile_force_with_at_least_a_tenth_of_its_men(blocker, expected_region):
    played_turn = play_turn(make_march_world([make_troops("a", "p"), blocker]), a=make_march_sheet("kay", "s"))
    assert played_turn.get_regions("kay") == [expected_region]
    assert ("stopped" in played_turn.get_entry_kinds("a")) == (expected_region == "q")


def test_crossing_forces_stop_only_if_they_arrive_simultaneously():
    def get_final_regions(points):
        units, commanders = [make_troops("a", "p"), make_troops("b", "x")], [KAY, make_commander("bors", "b", "x")]
        world = make_march_world(units, f"p q 4, q r 4, x q {points}, q y 4", commanders)
        return play_turn(world, a=make_march_sheet("kay", "r"), b=make_march_sheet("bors", "y")).get_regions(
            "kay", "bors"
        )

    assert get_final_regions(4) == ["q", "q"]
    assert get_final_regions(5) == ["r", "y"]


@pytest.mark.parametrize(("men", "expected_region", "expected_loser"), [(999, "q", "b"), (1001, "p", "a")])
def test_smaller_force_is_turned_back_in_head_on_meeting(men, expected_region, expected_loser):
    world = make_march_world(
        [make_troops("a", "p"), make_troops("b", "q", men)], commanders=[KAY, make_commander("bors", "b", "q")]
    )
    played_turn = play_turn(world, a=make_march_sheet("kay", "q"), b=make_march_sheet("bors", "p"))
    assert played_turn.get_regions("a1", "b1") == [expected_region, expected_region]
    assert "turned_back" in played_turn.get_entry_kinds(expected_loser)


def test_equal_forces_meeting_head_on_are_turned_back_equally_often():
    units = [make_troops("a", "p", commander="kay"), make_troops("b", "q", commander="bors")]
    commanders = [KAY | {"destination": "q"}, make_commander("bors", "b", "q", destination="p")]
    played_turn = play_turn(make_replicated_world(400, "movement", units, "p q 4", commanders=commanders))
    assert played_turn.count_entries("a", "turned_back") + played_turn.count_entries("b", "turned_back") == 400
    assert 160 < played_turn.count_entries("a", "turned_back") < 240


def test_commander_collects_embarks_and_lands_units_in_one_turn():
    world = make_march_world([make_troops("a", "q"), make_fleet("a", "r")], "p q 3, q r 3, r ~s 6, s ~t 6, t u 2")
    played_turn = play_turn(world, a=make_march_sheet("kay", "u", path=["q", "r"], units=["a1", "a2"]))
    assert played_turn.get_regions("kay", "a1", "a2") == ["u", "u", "t"]


@pytest.mark.parametrize(
    ("troop_type", "crew_men", "can_sail"),
    [("archers", 500, True), ("archers", 499, False), ("camelry", 1499, False), ("camelry", 1500, True)],
)
def test_required_ship_capacity_depends_on_troop_type(troop_type, crew_men, can_sail):
    units = [make_troops("a", "p", type=troop_type, commander="kay"), make_fleet("a", "p", crew_men, commander="kay")]
    rules = {"movement": {"storm_chance": {"rating_1": 0}}}
    new_order_turn = play_turn(make_march_world(units, "p ~q 3", rules=rules), a=make_march_sheet("kay", "q"))
    stored_path_turn = play_turn(make_march_world(units, "p ~q 3", [KAY | {"path": "~q"}], rules=rules))
    assert new_order_turn.get_regions("a1") == stored_path_turn.get_regions("a1") == ["q" if can_sail else "p"]
    assert (
        ("no_way" in new_order_turn.get_entry_kinds("a"))
        == ("no_ships" in stored_path_turn.get_entry_kinds("a"))
        == (not can_sail)
    )


def test_a_convoy_passes_a_hostile_city_but_not_a_hostile_fleet():
    def get_final_regions(blocker):
        world = make_march_world([make_troops("a", "p"), make_fleet("a", "p"), blocker], "p ~q 3, q ~r 3")
        return play_turn(world, a=make_march_sheet("kay", "r")).get_regions("kay")

    assert get_final_regions(make_troops("b", "q")) == ["r"]
    assert get_final_regions(make_fleet("b", "q")) == ["q"]


@pytest.mark.parametrize(
    ("attrition", "owner", "expected_losses"), [(1, "c", 0), (2, "c", 30), (3, "c", 80), (3, "a", 0)]
)
def test_route_attrition_applies_unless_both_ends_are_owned(attrition, owner, expected_losses):
    world = make_march_world([make_troops("a", "p")], f"p q 4 {attrition}", regions={"p": "a", "q": owner})
    assert play_turn(world, a=make_march_sheet("kay", "q")).units["a1"]["men"] == 1000 - expected_losses


@pytest.mark.parametrize(
    ("attrition", "month", "expected_rate", "expected_losses"), [(1, 6, 0.01, 50), (3, 6, 0.1, 175), (3, 1, 0.4, 175)]
)
def test_storms_increase_with_route_attrition_and_out_of_season(attrition, month, expected_rate, expected_losses):
    options = {"commanders": [KAY | {"destination": "q"}], "rules": {"calendar": {"first_month": month}}}
    storms = play_turn(
        make_replicated_world(
            600, "movement", [make_fleet("a", "p", commander="kay")], f"p ~q 4 {attrition}", **options
        )
    ).get_entries("a", "storm")
    assert len(storms) / 600 == pytest.approx(expected_rate, abs=0.015 + expected_rate / 8)
    assert {storm["men"] for storm in storms} == {-expected_losses}


def test_besieged_force_can_leave_by_sea_but_not_by_land():
    units = [
        make_troops("a", "p", 500, stance="evasive"),
        make_fleet("a", "p"),
        make_troops("b", "p", stance="defensive"),
    ]
    world = make_march_world(units, "p q 4, p ~r 4", regions={"p": {"owner": "a", "siege_turns": 1}})
    land_turn = play_turn(world, a=make_march_sheet("kay", "q"))
    assert (land_turn.get_regions("a1"), land_turn.commanders["kay"]["destination"]) == (["p"], "q")
    assert "besieged_in" in land_turn.get_entry_kinds("a")
    assert play_turn(world, a=make_march_sheet("kay", "r")).get_regions("a1", "a2") == ["r", "r"]


def test_full_turn_of_marching_lowers_morale_and_rest_restores_it():
    first_turn = play_turn(make_march_world([make_troops("a", "p")]), a=make_march_sheet("kay", "s"))
    assert [first_turn.units["a1"]["morale"], first_turn.play_next_turn().units["a1"]["morale"]] == [7, 8]
    assert (
        play_turn(make_march_world([make_troops("a", "p")]), a=make_march_sheet("kay", "r")).units["a1"]["morale"] == 8
    )


def test_destination_uses_shortest_path_and_explicit_path_is_followed():
    world = make_march_world([make_troops("a", "p")], "p q 4, q r 4, p r 20")
    assert play_turn(world, a=make_march_sheet("kay", "r")).get_regions("kay") == ["r"]
    assert play_turn(world, a=make_march_sheet("kay", path=["r"])).get_regions("kay") == ["p"]


def test_shortest_paths_match_reference_dijkstra():
    rng = random.Random(5)
    pairs = {frozenset(rng.sample(range(60), 2)) for _ in range(90)}
    edges = [(*pair, rng.randint(1, 30)) for pair in pairs]
    world = make_campaign_world(
        "movement",
        routes=", ".join(f"r{first_node} r{second_node} {points}" for first_node, second_node, points in edges),
    )
    region_keys, distances, queue = world.regions.key.tolist(), {}, [(0, edges[0][0])]
    while queue:
        points, node = heapq.heappop(queue)
        if distances.setdefault(node, points) == points:
            for first_node, second_node, edge_points in edges:
                if node in (first_node, second_node) and first_node + second_node - node not in distances:
                    heapq.heappush(queue, (points + edge_points, first_node + second_node - node))
    for end_index, key in enumerate(region_keys):
        shortest_path = find_shortest_path(
            world.regions, world.routes, region_keys.index(f"r{edges[0][0]}"), end_index, TravelMode.WALK
        )
        assert (shortest_path and shortest_path[0]) == distances.get(int(key[1:]))
    assert max(distances.values()) > 48
