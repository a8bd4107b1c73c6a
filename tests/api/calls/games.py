from tests.api.scenario import ALDOR_CALLERS, AUTHENTICATED_CALLERS, GAME_MEMBERS, ApiCall

RULERS = "ruler acting"
AGGRESSIVE = {"stance": "aggressive"}
CAP = {"stance_cap": "defensive"}
ASSUMPTIONS = {"forces": [{"realm": "cael", "unit": "cael2", "stance": "murderous"}]}

CALLS = [
    ApiCall("list_games", AUTHENTICATED_CALLERS),
    ApiCall("read_game", GAME_MEMBERS),
    ApiCall("read_rules", GAME_MEMBERS),
    ApiCall("list_realms", GAME_MEMBERS),
    ApiCall("read_realm", GAME_MEMBERS, {"key": "cael"}),
    ApiCall("change_realm", f"{RULERS} master", {"key": "aldor"}, CAP),
    ApiCall("list_units", GAME_MEMBERS),
    ApiCall("list_units", GAME_MEMBERS, query="realm=cael&stance=evasive"),
    ApiCall("list_units", GAME_MEMBERS, query="region=far&limit=1"),
    ApiCall("read_unit", f"{ALDOR_CALLERS} master", {"key": "aldor1"}),
    ApiCall("read_unit", f"{RULERS} master", {"key": "aldor2"}),
    ApiCall("read_unit", "master", {"key": "cael2"}),
    ApiCall("change_unit", f"{ALDOR_CALLERS} master", {"key": "aldor1"}, AGGRESSIVE),
    ApiCall("change_unit", f"{RULERS} master", {"key": "aldor2"}, AGGRESSIVE),
    ApiCall("change_unit", f"{RULERS} master", {"key": "aldor1"}, CAP),
    ApiCall("change_unit", f"{RULERS} master", {"key": "aldor1"}, {"captain": "lee"}),
    ApiCall("change_unit", "master", {"key": "cael2"}, AGGRESSIVE),
    ApiCall(
        "change_units",
        f"{RULERS} master",
        body={"units": [{"key": "aldor2"} | AGGRESSIVE]},
        invalid_for="rival captain",
    ),
    ApiCall(
        "change_units", "master", body={"units": [{"key": "cael2"} | AGGRESSIVE]}, invalid_for=f"rival {ALDOR_CALLERS}"
    ),
    ApiCall("list_relations", GAME_MEMBERS),
    ApiCall("list_treaties", GAME_MEMBERS),
    ApiCall("list_treaties", GAME_MEMBERS, query="pending=true&limit=1"),
    ApiCall("make_treaty", f"rival {RULERS}", body={"kind": "declaration", "other": "dun", "relation": "hatred"}),
    ApiCall("read_treaty", f"{ALDOR_CALLERS} master", {"key": "aldor.dun.1"}),
    ApiCall("accept_offer", RULERS, {"key": "brenn.aldor.1"}),
    ApiCall("withdraw_offer", "rival", {"key": "brenn.aldor.1"}),
    ApiCall("list_battles", GAME_MEMBERS),
    ApiCall("list_battles", GAME_MEMBERS, query="region=far"),
    ApiCall("read_battle", GAME_MEMBERS, {"key": "1-ford-1"}),
    ApiCall("read_battle", "", {"key": "1-far-1"}),
    ApiCall("read_replay", GAME_MEMBERS, {"key": "1-ford-1"}),
    ApiCall("read_replay", "", {"key": "1-far-1"}),
    ApiCall("list_regions", GAME_MEMBERS),
    ApiCall("read_region", GAME_MEMBERS, {"key": "far"}),
    ApiCall("list_routes", GAME_MEMBERS),
    ApiCall("list_forces", GAME_MEMBERS, query="units=true"),
    ApiCall("list_forces", GAME_MEMBERS, query="region=far"),
    ApiCall("list_events", GAME_MEMBERS),
    ApiCall("list_events", GAME_MEMBERS, query="after=1&limit=3"),
    ApiCall("list_turns", GAME_MEMBERS),
    ApiCall("read_turn", GAME_MEMBERS, {"number": 1}),
    ApiCall(
        "preview_change", f"rival {ALDOR_CALLERS}", body={"runs": 5, "regions": ["far", "camp"], "suppose": ASSUMPTIONS}
    ),
    ApiCall(
        "preview_change",
        f"rival {ALDOR_CALLERS}",
        body={"runs": 5, "relations": [{"other": "cael", "relation": "war"}]},
    ),
    ApiCall(
        "preview_change", "", body={"units": [{"key": "cael2"} | AGGRESSIVE]}, invalid_for=f"rival {ALDOR_CALLERS}"
    ),
]
