"""Pagination, the event feed, and the query counts of lists."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.api.scenario import GAME_PATH
from tests.support.api import create_master_client, create_player_client, get_openapi_operations
from tests.support.worlds import make_unit, make_world_file

PAGINATED_LISTS = [
    "units",
    "realms",
    "regions",
    "routes",
    "forces",
    "relations",
    "treaties",
    "battles",
    "turns",
    "events",
    "players",
]


def create_populated_game(create_test_game, play_next_turn, key, size):
    realms = ["aldor", *(f"r{number}" for number in range(size))]
    units = [
        make_unit(realm, region=f"at-{other_realm}") for other_realm in realms[1:] for realm in ("aldor", other_realm)
    ]
    relations = {
        f"{first_realm} {other_realm}": "war"
        for first_realm in realms
        for other_realm in realms
        if first_realm < other_realm
    }
    routes = [
        {"from": "at-r0", "to": f"at-{other_realm}", "kind": kind}
        for other_realm in realms[2:]
        for kind in ("sea", "land")
    ]
    game = create_test_game(make_world_file(units, relations, {"battle": {"model": "strategic"}}, routes=routes), key)
    ruler = create_player_client(game, "aldor")
    for other_realm in realms[1:]:
        create_player_client(game, "aldor", other_realm)
        ruler.post(f"games/{key}/invitations/", {"captain": other_realm})
        ruler.post(f"games/{key}/treaties/", {"kind": "offer", "other": other_realm, "relation": "peace"})
    play_next_turn(game), play_next_turn(game)
    return ruler, create_master_client(game)


def test_concatenated_pages_equal_the_whole_list(create_test_game, play_next_turn):
    for caller in create_populated_game(create_test_game, play_next_turn, "game", 3):
        for name in PAGINATED_LISTS:
            single_page = caller.get(f"{GAME_PATH}{name}/?limit=1000")
            assert (len(single_page["results"]) > 1, single_page["next"]) == (True, None), name
            assert (
                caller.get_all_results(f"{GAME_PATH}{name}/?limit={1 if name == 'turns' else 2}")
                == single_page["results"]
            ), name


def test_lists_take_as_many_queries_in_a_large_world_as_in_a_small_one(create_test_game, play_next_turn):
    paths = [
        path
        for name, (_, path, _) in get_openapi_operations().items()
        if name.startswith("list_") and path.count("{") <= 1
    ]

    def count_queries(key, size):
        for caller in create_populated_game(create_test_game, play_next_turn, key, size):
            for path in paths:
                with CaptureQueriesContext(connection) as queries:
                    caller.send_request("GET", path.format(game=key))
                yield path, len(queries)

    assert list(count_queries("small", 2)) == list(count_queries("large", 9))


@pytest.mark.parametrize("caller_name", ["ruler", "master"])
def test_following_the_feed_misses_and_repeats_nothing(scenario, caller_name):
    caller, received_events = getattr(scenario, caller_name), []
    steps = [
        lambda: scenario.ruler.patch(f"{GAME_PATH}units/aldor1/", {"stance": "evasive"}),
        lambda: scenario.rival.patch(f"{GAME_PATH}units/brenn1/", {"stance": "aggressive"}),
        lambda: scenario.play_next_turn(scenario.game),
        lambda: scenario.ruler.post(f"{GAME_PATH}treaties/brenn.aldor.1/accept/"),
        lambda: None,
        lambda: scenario.play_next_turn(scenario.game),
    ]
    for run_step in steps:
        run_step()
        received_events += caller.get_all_results(
            f"{GAME_PATH}events/?limit=2&after={received_events[-1]['number'] if received_events else 0}"
        )
    assert received_events == caller.get(f"{GAME_PATH}events/")["results"]
    numbers = [event["number"] for event in received_events]
    assert numbers == (list(range(1, len(received_events) + 1)) if caller_name == "master" else sorted(set(numbers)))
    assert [event["kind"] for event in received_events[-4:]] == [
        "offer_accepted",
        "turn_sealed",
        "relation_changed",
        "turn_resolved",
    ]
    orders = [event["data"]["realm"] for event in received_events if event["kind"] == "stances_ordered"]
    assert orders == (["aldor", "brenn"] if caller_name == "master" else ["aldor"])


def test_a_new_client_can_skip_the_feeds_history(scenario):
    start = scenario.ruler.get(GAME_PATH)["feed_start"]
    events = scenario.ruler.get_all_results(f"{GAME_PATH}events/?after={start}")
    assert [(event["kind"], event["actor"]) for event in events] == [("offer_made", None)] * 2
    for caller in (scenario.ruler, scenario.master):
        assert caller.get(f"{GAME_PATH}events/?from_turn=2")["results"][0]["kind"] == "battle_fought"


def test_units_are_found_by_part_of_a_name_or_key(scenario):
    scenario.master.patch(f"{GAME_PATH}world/", {"units": [{"key": "aldor1", "name": "100% Pikes of Dor3"}]})
    for search, keys in {"%25": ["aldor1"], "DOR3": ["aldor1", "aldor3"], "brenn": []}.items():
        assert [unit["key"] for unit in scenario.ruler.get_all_results(f"{GAME_PATH}units/?search={search}")] == keys
