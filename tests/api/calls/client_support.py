from tests.api.scenario import GAME_MEMBERS, ApiCall

# The plan lists foreign units in both regions. They must not affect the layout.
PLAN = {"units": [{"key": key, "formation": "line"} for key in ("aldor3", "cael1", "brenn2")]}

CALLS = [
    ApiCall("read_constants", GAME_MEMBERS),
    *(
        ApiCall("make_plan_layout", "rival ruler acting", body={"region": region, "side": "defender", "plan": PLAN})
        for region in ("camp", "far")
    ),
]
