"""No operation ignores a query parameter or a body field."""

import re

import pytest

from accounts.actions.users import create_token, get_or_create_user
from tests.api.scenario import GAME_PATH
from tests.support.api import ApiClient, get_openapi_operations


def send_to_operations(scenario, operation_specs, query="", body=None):
    """Return (status, error locations) by operation id, for a caller whose role the operation allows."""
    user = get_or_create_user("root")
    user.is_superuser = True
    user.save()
    superuser, results = ApiClient(create_token(user)[1]), {}
    for operation_id, (method, path, _) in operation_specs.items():
        url = re.sub(r"\{\w+\}", "1", path.replace("{game}", "game")) + query
        response = superuser.send_request(method, url, body)
        if response.status_code == 403:
            response = superuser.with_realm("aldor").send_request(method, url, body)
        problems = response.json().get("problems", []) if response.content else []
        results[operation_id] = (response.status_code, [problem["place"] for problem in problems])
    return results


def test_every_operation_rejects_an_unknown_query_parameter(scenario):
    results = send_to_operations(scenario, get_openapi_operations(), "?colour=red")
    assert len(results) > 50
    assert [name for name, (status, paths) in results.items() if status != 400 or "colour" not in paths] == []


def test_every_operation_without_a_body_rejects_a_body_field(scenario):
    specs = {name: spec for name, spec in get_openapi_operations().items() if "requestBody" not in spec[2]}
    results = send_to_operations(scenario, specs, body={"turn": 1})
    assert len(results) > 30
    assert [name for name, (status, _) in results.items() if status != 400] == []


def test_turn_in_the_query_of_an_order_is_rejected_and_changes_nothing(scenario):
    error = scenario.ruler.patch(f"{GAME_PATH}units/aldor1/?turn=1", {"stance": "evasive"}, status=400)
    assert error["message"] == "turn: is not a query parameter of this operation; send it in the JSON body"
    assert scenario.ruler.get(f"{GAME_PATH}units/aldor1/")["stance"] == "normal"


@pytest.mark.parametrize("query", ["region=ford&region=camp", "region=ford&region=ford"])
def test_a_repeated_query_parameter_is_rejected(scenario, query):
    error = scenario.ruler.get(f"{GAME_PATH}units/?{query}", status=400)
    assert error["message"] == "region: is given 2 times; give it once"
