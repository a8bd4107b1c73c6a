from tests.api.scenario import GAME_MEMBERS, GAME_PATH, ApiCall

RULERS = "ruler acting"
PLAN = {"units": [{"key": "aldor1", "order": "hold"}]}


def save_plan(scenario):
    scenario.ruler.put(f"{GAME_PATH}plans/hold/", PLAN)


CALLS = [
    ApiCall("list_plans", f"rival {RULERS}", prepare=save_plan),
    ApiCall("read_plan", RULERS, {"key": "hold"}, prepare=save_plan),
    ApiCall("read_plan", "", {"key": "secret"}),
    ApiCall("put_plan", RULERS, {"key": "hold"}, PLAN, invalid_for="rival"),
    ApiCall("delete_plan", RULERS, {"key": "hold"}, prepare=save_plan),
    ApiCall("read_battlefield", GAME_MEMBERS, {"key": "far"}),
    ApiCall("make_draft", RULERS, body={"region": "camp", "side": "defender"}, invalid_for="rival"),
    ApiCall("preview_change", RULERS, body={"plan": PLAN, "runs": 5}, invalid_for="rival"),
]
