"""Orders write events only for changes, within a storage quota, and feed pages are bounded in bytes."""

import json

import pytest

from tests.api.calls.campaign import MARCH, enable_campaign
from tests.api.scenario import GAME_PATH, roll_back_afterwards
from tests.support.api import create_master_client, create_player_client
from tests.support.worlds import make_unit, make_world_file

PLAN = {"units": [{"key": "aldor1"}]}
OFFER = {"kind": "offer", "other": "cael", "relation": "alliance"}
ORDERS = [
    ("PATCH", "units/aldor1/", {"captain": "bors"}),
    ("PATCH", "units/aldor1/", {"stance": "evasive"}),
    ("PATCH", "units/aldor1/", {"stance_cap": "normal"}),
    ("PATCH", "realms/aldor/", {"stance_cap": "normal"}),
    ("PUT", "plans/line/", PLAN),
    ("POST", "treaties/", OFFER),
    ("POST", "treaties/", {"kind": "declaration", "other": "cael", "relation": "war"}),
    ("POST", "treaties/brenn.aldor.1/accept/", None),
    ("POST", "treaties/aldor.dun.1/withdraw/", None),
    ("POST", "orders/", MARCH),
    ("PUT", "readiness/", {"ready": True}),
]
UNIT_COUNT = 2000
MEBIBYTE = 2**20


def build_captain_order(captain):
    """Return a request body of about 0.4 MB."""
    return {"units": [{"key": f"a{index + 1}", "captain": captain * 180} for index in range(UNIT_COUNT)]}


@pytest.fixture
def large_game(create_test_game):
    return create_test_game(make_world_file([make_unit("a")] * UNIT_COUNT + [make_unit("b", region="far")]))


@pytest.fixture
def small_quota(monkeypatch):
    monkeypatch.setattr("realms.actions.storage_quota.BASE_QUOTA_BYTES", 2000)


def send_until_rejected(send_request):
    """Call `send_request(index)` up to 40 times, and return the number of accepted requests."""
    for index in range(40):
        response = send_request(index)
        if response.status_code >= 400:
            assert (response.status_code, response.json()["code"]) == (409, "too_many_orders")
            return index
    raise AssertionError("no request was rejected")


def exhaust_quota(caller):
    return send_until_rejected(
        lambda index: caller.send_request(
            "PATCH", f"{GAME_PATH}units/aldor1/", {"stance": ("evasive", "normal")[index % 2]}
        )
    )


def test_a_repeated_order_of_any_kind_writes_one_event(scenario):
    enable_campaign(scenario)
    event_counts = []
    for method, path, body in ORDERS:
        with roll_back_afterwards():
            initial_count = scenario.game.events.count()
            for _ in range(3):
                scenario.ruler.request_json(method, GAME_PATH + path, body)
            event_counts.append((path, body, scenario.game.events.count() - initial_count))
    assert event_counts == [(path, body, 1) for _, path, body in ORDERS]


def test_an_order_for_the_current_value_writes_no_event(scenario):
    initial_count = scenario.game.events.count()
    scenario.ruler.patch(f"{GAME_PATH}units/aldor1/", {"stance": "normal", "stance_cap": "murderous", "captain": "kay"})
    scenario.ruler.patch(f"{GAME_PATH}realms/aldor/", {"stance_cap": "murderous"})
    assert scenario.game.events.count() == initial_count


def test_an_event_lists_only_the_changed_units(scenario):
    changes = [{"key": key, "captain": "kay"} for key in ("aldor1", "aldor2")]
    scenario.ruler.patch(f"{GAME_PATH}units/", {"units": changes})
    assert scenario.game.events.latest("number").data["captains"] == {"aldor2": "kay"}


def test_alternating_orders_stop_at_the_quota_until_the_next_turn(large_game, play_next_turn):
    ruler = create_player_client(large_game, "a")
    accepted_count = send_until_rejected(
        lambda index: ruler.send_request("PATCH", f"{GAME_PATH}units/", build_captain_order("xy"[index % 2]))
    )
    stored_bytes = sum(len(json.dumps(event.data)) for event in large_game.events.all())
    assert 4 * MEBIBYTE < stored_bytes < 5.1 * MEBIBYTE
    last_accepted, rejected = "xy"[(accepted_count - 1) % 2], "xy"[accepted_count % 2]
    assert ruler.get(f"{GAME_PATH}units/a1/")["captain"] == last_accepted * 180
    ruler.patch(f"{GAME_PATH}units/", build_captain_order(last_accepted))
    play_next_turn(large_game)
    ruler.patch(f"{GAME_PATH}units/", build_captain_order(rejected))


@pytest.mark.parametrize("caller_name", ["ruler", "acting"])
def test_every_kind_of_request_that_stores_rows_counts_against_the_quota(scenario, small_quota, caller_name):
    enable_campaign(scenario)
    caller = getattr(scenario, caller_name)

    def make_and_withdraw_offer(index):
        response = caller.send_request("POST", f"{GAME_PATH}treaties/", OFFER)
        if response.status_code >= 400:
            return response
        return caller.send_request("POST", f"{GAME_PATH}treaties/{response.json()['key']}/withdraw/")

    for send_request in (
        make_and_withdraw_offer,
        lambda index: caller.send_request("PUT", f"{GAME_PATH}plans/plan{index}/", PLAN),
        lambda index: caller.send_request("PUT", f"{GAME_PATH}readiness/", {"ready": index % 2 == 0}),
        lambda index: caller.send_request(
            "POST", f"{GAME_PATH}orders/", {"rank": [{"commander": "kay", "seniority": index + 1}]}
        ),
        lambda index: caller.send_request("POST", f"{GAME_PATH}invitations/", {"captain": "kay"}),
    ):
        with roll_back_afterwards():
            assert send_until_rejected(send_request) > 0


def test_an_exhausted_quota_blocks_neither_other_roles_nor_the_turn(scenario, small_quota):
    assert exhaust_quota(scenario.captain) > 1
    assert exhaust_quota(scenario.ruler) > 1
    scenario.rival.patch(f"{GAME_PATH}units/brenn1/", {"stance": "evasive"})
    scenario.master.patch(f"{GAME_PATH}units/aldor1/", {"stance": "murderous"})
    scenario.ruler.delete(f"{GAME_PATH}players/game-aldor-kay/")
    scenario.ruler.put(f"{GAME_PATH}readiness/", {"ready": True})


def test_a_feed_page_is_bounded_in_bytes_and_paging_skips_nothing(large_game):
    game_master, ruler = create_master_client(large_game), create_player_client(large_game, "a")
    for captain in "uvwx\N{CYRILLIC SMALL LETTER YA}y":
        order = json.dumps(build_captain_order(captain), ensure_ascii=False).encode()
        game_master.patch(f"{GAME_PATH}units/", order)
    for caller in (game_master, ruler):
        url, kinds = f"{GAME_PATH}events/?limit=10000", []
        while url:
            response = caller.send_request("GET", url)
            assert len(response.content) < MEBIBYTE + 1000
            url = response.json()["next"]
            kinds += [event["kind"] for event in response.json()["results"]]
        assert kinds == ["game_created", "player_joined"] + ["captains_appointed"] * 6


def test_an_event_larger_than_a_page_gets_a_page_of_its_own(scenario, monkeypatch):
    expected = scenario.ruler.get_all_results(f"{GAME_PATH}events/")
    monkeypatch.setattr("realms.api.events.MAX_PAGE_BYTES", 1)
    assert scenario.ruler.get(f"{GAME_PATH}events/")["results"] == expected[:1]
    assert scenario.ruler.get_all_results(f"{GAME_PATH}events/") == expected
