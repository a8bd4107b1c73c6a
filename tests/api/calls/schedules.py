from tests.api.scenario import GAME_MEMBERS, ApiCall

CALLS = [
    ApiCall("read_schedule", GAME_MEMBERS),
    ApiCall("change_schedule", "master", body={"when_ready": True}),
    ApiCall("pause_game", "master"),
    ApiCall("resume_game", "master"),
    ApiCall("set_readiness", "rival ruler acting", body={"ready": True}),
    ApiCall("list_rollbacks", GAME_MEMBERS),
    ApiCall("roll_back", "master", body={"to_turn": 1}),
]
