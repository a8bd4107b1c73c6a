from tests.api.scenario import ApiCall, make_scenario_world
from tests.support.api import create_master_client


def allow_game_creation(scenario):
    create_master_client()


def start_job(scenario):
    return {"path_parameters": {"key": scenario.master.post("sides/", SIMULATION, Prefer="respond-async")["key"]}}


SIMULATION = {"world": make_scenario_world(), "runs": 2}
NEW_GAME = {"key": "new", "world": make_scenario_world()}

CALLS = [
    ApiCall("add_game", "", body=NEW_GAME),
    ApiCall("add_game", "master", body=NEW_GAME, prepare=allow_game_creation),
    ApiCall("export_world", "master"),
    ApiCall("patch_world", "master", body={"units": [{"key": "aldor1", "men": 9}]}),
    ApiCall("put_world", "master", body={"units": []}),
    ApiCall("run_turn", "master", body={"expect": 2}),
    ApiCall("study_sides", "master", body=SIMULATION),
    ApiCall("study_odds", "master", body=SIMULATION),
    ApiCall("resolve_world", "master", body=SIMULATION),
    ApiCall("read_job", "master", prepare=start_job, random_fields=("message",)),
    ApiCall("delete_job", "master", prepare=start_job, random_fields=("message",)),
]
