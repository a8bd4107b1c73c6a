"""The admin over HTTP in the usual world after one turn: its pages, edits, and trials of a draft."""

import itertools
import time

from benchmarks.results import make_baseline_result, make_millisecond_result, time_call, time_median_call
from benchmarks.worlds import make_war_world
from tests.support.admin import AdminSession
from tests.support.installation import Installation

GAME_PATH = "/admin/realms/game/1/"
GAME_FILTER = "?game__id__exact=1"
PAGE_PATHS = {
    "The overview": f"{GAME_PATH}change/",
    "The list of units": f"/admin/realms/unit/{GAME_FILTER}",
    "Its last page": f"/admin/realms/unit/{GAME_FILTER}&p=2000",
    "It, sorted by men": f"/admin/realms/unit/{GAME_FILTER}&o=6",
    "A search of units": f"/admin/realms/unit/{GAME_FILTER}&q=99999",
    "A unit": "/admin/realms/unit/1/change/",
    "The list of battles": f"/admin/battles/battle/{GAME_FILTER}",
    "A realm's battles": f"/admin/battles/battle/{GAME_FILTER}&realm__id__exact=1",
    "A battle": "/admin/battles/battle/1/change/",
    "The list of events": f"/admin/realms/event/{GAME_FILTER}",
    "A search of events": f"/admin/realms/event/{GAME_FILTER}&q=turn_sealed",
    "The tables of the rules": f"{GAME_PATH}rules/",
    "The troop types": f"{GAME_PATH}rules/values/troop_types/",
    "A search of the rules": f"{GAME_PATH}rules/search/?q=morale",
}
DRAFTS = {
    "no battle": ("rules/", {"diplomacy.attack.peace.normal": "true"}),
    "every battle": ("rules/values/troop_types.heavy_infantry/", {"troop_types.heavy_infantry.attack": "30"}),
}


def run_benchmark(output_directory):
    with Installation(output_directory) as installation:
        installation.run_command(
            "game", "create", installation.write_world_file(make_war_world()), "--key", "big", "--seed", 1
        )
        installation.run_command("turn", "big")
        admin = AdminSession(installation, installation.start_server())
        for label, path in PAGE_PATHS.items():
            yield make_millisecond_result(label, time_median_call(lambda path=path: admin.get(path), 3))
        for effect, (page, values) in DRAFTS.items():
            submit_form(admin, GAME_PATH + page, values)
            yield make_baseline_result(
                f"What-if of a past turn that changes {effect}", time_call(run_trial, admin, {"turns": "1"})
            )
        yield make_millisecond_result(
            "A page of its findings", time_median_call(lambda: admin.get(f"{GAME_PATH}rules/trial/"), 3)
        )
        yield make_baseline_result("What-if of the open turn, with odds", time_call(run_trial, admin, {"open": "on"}))
        men = itertools.count(1)
        yield make_millisecond_result(
            "Saving a unit", time_median_call(lambda: submit_form(admin, PAGE_PATHS["A unit"], {"men": next(men)}), 3)
        )
        yield make_millisecond_result("Deleting a unit", time_call(submit_form, admin, "/admin/realms/unit/1/delete/"))
        yield make_millisecond_result(
            "Deleting a region", time_call(submit_form, admin, "/admin/realms/region/2/delete/")
        )
        yield make_baseline_result(
            "Deleting a realm of 5,000 units", time_call(submit_form, admin, "/admin/realms/realm/1/delete/")
        )
        yield make_baseline_result("Deleting the game", time_call(submit_form, admin, f"{GAME_PATH}delete/"))


def submit_form(admin, path, fields=None):
    response = admin.post(path, fields)
    assert (response.ok, 'class="error"' in response.text) == (True, False), response.text
    return response


def run_trial(admin, fields):
    page = submit_form(admin, f"{GAME_PATH}rules/draft/try/", fields).text
    while "<progress" in page:
        time.sleep(0.1)
        page = admin.get(f"{GAME_PATH}rules/trial/").text
    assert "in the 1 turn tried" in page, page
