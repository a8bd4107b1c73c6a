"""Responses and changes are the same with a partial load of the world as with a full load."""

import random

import pytest

from realmwar.formats.world_files.generator import generate_world_file
from tests.api.scenario import GAME_PATH
from tests.support.api import create_master_client, create_player_client
from tests.support.worlds import omit_source
from turns.queries import fog, partial_load

OWN_REALM = "realm-1"


@pytest.fixture
def compare_partial_and_full_load(monkeypatch):
    def send_with_both_loads(caller, method, path, body=None):
        with monkeypatch.context() as patch:
            for module in (partial_load, fog):
                patch.setattr(module, "MAX_FILTER_KEYS", -1)
            full_load_response = caller.send_request(method, GAME_PATH + path, body)
        assert caller.send_request(method, GAME_PATH + path, body).json() == full_load_response.json(), (path, body)
        return full_load_response.json()

    return send_with_both_loads


def generate_campaign_file(rng):
    """A sixth of the regions are besieged. Some commanders have followers in any region, and some are marching."""
    world_file = generate_world_file(3, 36, 150, seed=1, players=3) | {"commanders": []}
    world_file["relations"] = [{"between": [OWN_REALM, other], "relation": "war"} for other in ("realm-2", "realm-3")]
    for region, unit in zip(world_file["regions"][::6], world_file["units"][::-7], strict=False):
        region["siege_turns"], unit["region"] = 1, region["key"]
    for number, unit in enumerate(rng.sample(world_file["units"], 12)):
        destination = rng.choice([None, rng.choice(world_file["regions"])["key"]])
        world_file["commanders"] += [
            {"key": f"c{number}", "realm": unit["realm"], "region": unit["region"], "destination": destination}
        ]
        for follower in rng.sample(
            [candidate for candidate in world_file["units"] if candidate["realm"] == unit["realm"]], number % 3
        ):
            follower["commander"] = f"c{number}"
    return world_file


def make_random_order(rng, world_file):
    units, commanders = (
        [entry["key"] for entry in world_file[name] if entry["realm"] == OWN_REALM] for name in ("units", "commanders")
    )
    region = rng.choice(world_file["regions"])["key"]
    march = {"commander": rng.choice(commanders), "destination": region}
    orders = [
        ("march", march),
        ("march", march | {"units": rng.sample(units, 2)}),
        ("disband", {"unit": rng.choice(units)}),
        ("appoint", {"region": rng.choice(world_file["regions"][::6])["key"]}),
        ("spy", {"region": region}),
        ("recruit", {"region": region, "type": "archers", "men": 50}),
    ]
    kind, order = rng.choice(orders)
    return {kind: [order]}


@pytest.mark.parametrize("treasury", [None, 1000])
def test_partial_load_gives_the_same_orders_commanders_provinces_and_forces(
    create_test_game, compare_partial_and_full_load, treasury
):
    world_file = generate_campaign_file(rng := random.Random(treasury or 0))
    world_file["realms"][0]["treasury"] = treasury
    world_file["rules"]["campaign"] = {"commanders": {"per_realm": 9}}
    game = create_test_game(world_file)
    ruler, master = create_player_client(game, OWN_REALM), create_master_client(game)
    for _ in range(16):
        sheet = make_random_order(rng, world_file)
        if "effective_turn" in compare_partial_and_full_load(ruler, "POST", "orders/check/", sheet):
            ruler.post(f"{GAME_PATH}orders/", sheet)
    assert len({order["kind"] for order in ruler.get_all_results(f"{GAME_PATH}orders/")}) > 2
    for caller in (ruler, master):
        for commander in caller.get_all_results(f"{GAME_PATH}commanders/?limit=3"):
            assert compare_partial_and_full_load(caller, "GET", f"commanders/{commander['key']}/") == commander
        provinces = compare_partial_and_full_load(caller, "GET", "provinces/")["results"]
        assert caller.get_all_results(f"{GAME_PATH}provinces/?limit=5") == provinces
        assert caller.get_all_results(f"{GAME_PATH}provinces/?besieged=true&limit=1") == [
            province for province in provinces if province["siege_turns"]
        ]
        assert any(province["besieger"] for province in provinces)
        assert (
            caller.get_all_results(f"{GAME_PATH}forces/?units=true&limit=5")
            == compare_partial_and_full_load(caller, "GET", "forces/?units=true")["results"]
        )


def test_partial_load_gives_the_same_patch_results(create_test_game, monkeypatch):
    world_file = generate_campaign_file(random.Random(1))
    follower = next(unit for unit in world_file["units"] if "commander" in unit)
    commander = {"key": follower["commander"]}
    unassigned_unit = next(
        unit for unit in world_file["units"] if unit["realm"] == follower["realm"] and "commander" not in unit
    )
    region_unit_keys = [unit["key"] for unit in world_file["units"] if unit["region"] == "region-3"]
    patches = [
        ({"units": [unassigned_unit | {"commander": commander["key"]}, follower | {"key": "new"}]}, 200),
        ({"commanders": [commander | {"region": follower["region"], "stores": None}]}, 200),
        ({"commanders": [commander | {"realm": "realm-3" if follower["realm"] == OWN_REALM else OWN_REALM}]}, 400),
        ({"remove": {"commanders": [commander], "units": [unassigned_unit["key"]]}}, 200),
        ({"remove": {"realms": [OWN_REALM]}}, 400),
        ({"remove": {"regions": ["region-3"]}}, 400),
        ({"remove": {"regions": ["region-3"], "units": region_unit_keys}}, 200),
    ]

    def apply_patches(key):
        master, path = create_master_client(create_test_game(world_file, key)), f"games/{key}/world/"
        return [(master.patch(path, patch, status=status), omit_source(master.get(path))) for patch, status in patches]

    partial_load_results = apply_patches("parts")
    monkeypatch.setattr(partial_load, "MAX_KEYS_PER_QUERY", -1)
    assert apply_patches("whole") == partial_load_results
