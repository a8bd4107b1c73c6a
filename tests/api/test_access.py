"""Who may do what, and what a player can learn, for every operation in the schema."""

import pytest

from tests.api.scenario import (
    ALL_CALLERS,
    GAME_PATH,
    ApiScenario,
    list_api_calls,
    make_scenario_world,
    roll_back_afterwards,
)
from tests.support.api import get_openapi_operations
from tests.support.worlds import make_unit

TIMESTAMP_FIELDS = ("created", "expires", "sealed_at")


def test_every_operation_has_a_call():
    assert {call.operation_id for call in list_api_calls()} == set(get_openapi_operations())


def test_each_operation_allows_only_its_roles(scenario):
    failures = []
    for call in list_api_calls():
        for caller, response in scenario.send_as_each_caller(call, ALL_CALLERS.split()).items():
            if caller in call.allowed_for.split():
                expected = (200, 201, 202, 204)
            elif caller in call.invalid_for.split():
                expected = (400,)
            else:
                expected = (401,) if caller == "anonymous" else (403, 404)
            if response.status_code not in expected:
                failures.append(
                    (call.operation_id, call.path_parameters, caller, response.status_code, response.content[:200])
                )
    assert not failures


def make_world_with_hidden_changes():
    """Return the scenario's world file, changed only in what Aldor cannot see."""
    world_file = make_scenario_world()
    units = {unit["key"]: unit for unit in world_file["units"]}
    units["cael1"] |= {"men": 3501, "stance": "evasive", "morale": 2, "attack": 90, "leader_skill": 9, "captain": "x"}
    units["brenn1"] |= {"stance_cap": "normal", "meta": {"plan": "secret"}, "captain": "kay"}
    units["brenn2"] |= {"stance": "aggressive", "men": 9000}
    del units["cael2"]
    distant_units = [make_unit("dun", 100, region="far", key=f"dun{number}") for number in range(3)]
    realms = [realm | ({} if realm["key"] == "aldor" else {"meta": {"gold": 5}}) for realm in world_file["realms"]]
    realms[2] |= {"stance_cap": "defensive"}
    return world_file | {
        "units": [*distant_units, *units.values()][::-1],
        "realms": realms[::-1],
        "regions": world_file["regions"][::-1],
    }


def apply_hidden_orders(scenario):
    cael = scenario.master.with_realm("cael")
    cael.post(f"{GAME_PATH}treaties/", {"kind": "offer", "other": "dun", "relation": "alliance"})
    cael.put(f"{GAME_PATH}plans/secret/", {"units": [{"key": "cael1", "order": "withdraw"}]})
    cael.patch(f"{GAME_PATH}units/cael1/", {"stance": "defensive"})
    scenario.master.with_realm("dun").patch(f"{GAME_PATH}realms/dun/", {"stance_cap": "evasive"})


def omit_fields(fields, document):
    if isinstance(document, dict):
        return {name: omit_fields(fields, value) for name, value in document.items() if name not in fields}
    return [omit_fields(fields, item) for item in document] if isinstance(document, list) else document


@pytest.fixture
def collect_responses(create_test_game, play_next_turn):
    def collect_for_callers(callers, *scenario_arguments):
        with roll_back_afterwards():
            scenario = ApiScenario(create_test_game, play_next_turn, *scenario_arguments)
            responses = [
                (call, *caller_response)
                for call in list_api_calls()
                for caller_response in scenario.send_as_each_caller(call, callers).items()
            ]
        return [
            (
                call.operation_id,
                caller,
                response.status_code,
                response.content and omit_fields((*TIMESTAMP_FIELDS, *call.random_fields), response.json()),
            )
            for call, caller, response in responses
        ]

    return collect_for_callers


def test_hidden_state_does_not_affect_a_players_responses(collect_responses):
    callers = ("ruler", "captain", "master")
    differing_operations = set()
    for original, modified in zip(
        collect_responses(callers),
        collect_responses(callers, make_world_with_hidden_changes(), apply_hidden_orders),
        strict=True,
    ):
        if original[1] != "master":
            assert original == modified
        elif original != modified:
            differing_operations.add(original[0])
    assert {"list_units", "list_realms", "list_treaties", "list_battles"} <= differing_operations
