"""The API over HTTP, against `realmwar serve` on SQLite, in the usual world and in a campaign of that size."""

import http.client
import itertools
import json
from contextlib import contextmanager
from functools import partial
from urllib.parse import urlsplit

from benchmarks.campaign import make_marching_world
from benchmarks.results import make_millisecond_result, time_median_call
from benchmarks.worlds import make_war_world
from tests.support.installation import Installation

GAME_PATH = "/api/v1/games/big"


class KeepAliveClient:
    """An HTTP client that reuses one connection, as a browser does."""

    def __init__(self, server_url, token):
        self.connection = http.client.HTTPConnection(urlsplit(server_url).netloc)
        self.headers = {"Authorization": f"Bearer {token}"}
        # A connection that was made while the server was starting can lack its socket options.
        self("GET", "/api/v1/me/")
        self.connection.close()

    def __call__(self, method, path, body=None):
        self.connection.request(method, path, body and json.dumps(body), self.headers)
        response = self.connection.getresponse()
        content = response.read()
        assert response.status < 300, content
        return content


def run_benchmark(output_directory):
    with serve_world(output_directory / "usual", world := make_war_world(), "realm-0") as (installation, ruler, master):
        yield from measure_orders(ruler(), master(), world)
        installation.run_command("turn", "big")
        yield from measure_reports(ruler())
    with serve_world(output_directory / "campaign", world := make_marching_world(), "realm-1") as (
        installation,
        ruler,
        master,
    ):
        installation.run_command("turn", "big")
        yield from measure_campaign(ruler(), master(), world)


@contextmanager
def serve_world(output_directory, world, realm):
    """Yield the installation, and client factories for the ruler of `realm` and for a game master."""
    with Installation(output_directory) as installation:
        installation.run_command("game", "create", installation.write_world_file(world), "--key", "big", "--seed", 1)
        tokens = (
            installation.run_json_command("player", "add", "big", realm, "ruler"),
            installation.run_json_command("master", "add", "gm", "--game", "big"),
        )
        server_url = installation.start_server()
        yield installation, *(partial(KeepAliveClient, server_url, account["token"]) for account in tokens)


def measure_orders(ruler, master, world):
    unit_keys = [unit["key"] for unit in world["units"] if unit["realm"] == "realm-0"]
    region_key = next(unit["region"] for unit in world["units"] if unit["key"] == unit_keys[0])
    stances, men_counts = itertools.cycle(["aggressive", "normal"]), itertools.count(190)

    def change_stance():
        ruler("PATCH", f"{GAME_PATH}/units/{unit_keys[0]}/", {"stance": next(stances)})

    def change_stances():
        stance = next(stances)
        ruler("PATCH", f"{GAME_PATH}/units/", {"units": [{"key": key, "stance": stance} for key in unit_keys[-1000:]]})

    def preview_change():
        units = [{"key": key, "stance": "defensive"} for key in unit_keys[:5]]
        assert json.loads(ruler("POST", f"{GAME_PATH}/previews/", {"units": units, "runs": 1000}))["regions"][0][
            "changed"
        ]

    def preview_current_orders():
        ruler("POST", f"{GAME_PATH}/previews/", {"regions": [region_key], "runs": 1000})

    def sync_units():
        men_count = next(men_counts)
        master("PATCH", f"{GAME_PATH}/world/", {"units": [unit | {"men": men_count} for unit in world["units"][::10]]})

    def read_whole_map():
        for list_name in ("regions", "routes", "forces"):
            ruler("GET", f"{GAME_PATH}/{list_name}/?limit=10000")

    yield make_millisecond_result("A stance change", time_median_call(change_stance, 41), 15)
    yield make_millisecond_result(
        "A page of 100 units", time_median_call(lambda: ruler("GET", f"{GAME_PATH}/units/"), 41), 15
    )
    yield make_millisecond_result(
        "A preview of 10 v 10: 1,000 runs as things stand", time_median_call(preview_current_orders), 150
    )
    yield make_millisecond_result(
        "A preview of 10 v 10: 1,000 runs with the change and 1,000 without", time_median_call(preview_change), 150
    )
    yield make_millisecond_result("1,000 stance changes in one request", time_median_call(change_stances))
    yield make_millisecond_result("A realm's whole map of 5,000 regions", time_median_call(read_whole_map))
    yield make_millisecond_result("A sync of 10,000 units", time_median_call(sync_units, 3), 1000)


def measure_reports(ruler):
    battle = json.loads(ruler("GET", f"{GAME_PATH}/battles/"))["results"][0]["key"]
    paths = {
        "A page of 100 battles": "battles/",
        "A report": f"battles/{battle}/",
        "A replay": f"battles/{battle}/replay/",
        "A page of 100 events": "events/?after=2000000000",
    }
    for label, path in paths.items():
        yield make_millisecond_result(
            label, time_median_call(lambda path=path: ruler("GET", f"{GAME_PATH}/{path}"), 11)
        )


def measure_campaign(ruler, master, world):
    commander = json.loads(ruler("GET", f"{GAME_PATH}/commanders/"))["results"][0]["key"]
    owned_regions = [region["key"] for region in world["regions"] if region["owner"] == "realm-1"]
    destinations = itertools.cycle(owned_regions[:2])

    def order_march():
        ruler("POST", f"{GAME_PATH}/orders/", {"march": [{"commander": commander, "destination": next(destinations)}]})

    yield make_millisecond_result(
        "A march in a campaign of 500 realms, 10,000 regions and 100,000 units", time_median_call(order_march)
    )
    paths = {
        "A realm's money and standing orders": (ruler, "campaign/"),
        "Its commanders": (ruler, "commanders/"),
        "A province": (ruler, f"provinces/?region={owned_regions[0]}"),
        "Its report of a turn": (ruler, "reports/1/"),
        "All sieges, as game master": (master, "provinces/?besieged=true&limit=10000"),
        "All commanders, as game master": (master, "commanders/?limit=10000"),
        "All forces, as game master": (master, "forces/?limit=10000"),
    }
    for label, (caller, path) in paths.items():
        yield make_millisecond_result(label, time_median_call(partial(caller, "GET", f"{GAME_PATH}/{path}")))
