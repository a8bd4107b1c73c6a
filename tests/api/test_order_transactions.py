"""Each order is one action, which opens one transaction, locks the game and checks the expected turn."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from accounts.api import viewsets
from realms.models import Game
from tests.api.calls.campaign import MARCH, enable_campaign
from tests.api.scenario import GAME_PATH, make_scenario_world, roll_back_afterwards
from tests.support.api import create_player_client


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("turn_guard", [{}, {"turn": 1}])
def test_a_stance_change_takes_one_transaction_and_a_fixed_number_of_statements(create_test_game, turn_guard):
    ruler = create_player_client(create_test_game(make_scenario_world()), "aldor")
    ruler.patch(f"{GAME_PATH}units/aldor2/", {"stance": "evasive"})  # Creates the turn's storage usage row.
    with CaptureQueriesContext(connection) as queries:
        ruler.patch(f"{GAME_PATH}units/aldor1/", {"stance": "evasive"} | turn_guard)
    statements = [query["sql"] for query in queries]
    assert [sql.split()[0] for sql in statements if sql.startswith(("BEGIN", "SAVEPOINT"))] == ["BEGIN"]
    assert len(statements) == 15


def test_every_order_checks_the_expected_turn_under_the_lock(scenario, monkeypatch):
    """The next turn opens after the view has read the game, and before the action locks it."""
    enable_campaign(scenario)
    scenario.ruler.post(f"{GAME_PATH}orders/", MARCH)
    get_game_access = viewsets.get_game_access

    def get_access_then_open_next_turn(*arguments):
        access = get_game_access(*arguments)
        Game.objects.update(open_turn=3)
        return access

    monkeypatch.setattr(viewsets, "get_game_access", get_access_then_open_next_turn)
    orders = [
        ("PATCH", "units/aldor1/", {"stance": "evasive"}),
        ("PATCH", "units/", {"units": []}),
        ("PATCH", "realms/aldor/", {"stance_cap": "normal"}),
        ("PUT", "plans/line/", {"units": [{"key": "aldor1"}]}),
        ("POST", "treaties/", {"kind": "offer", "other": "cael", "relation": "alliance"}),
        ("POST", "treaties/", {"kind": "declaration", "other": "cael", "relation": "war"}),
        ("POST", "treaties/brenn.aldor.1/accept/", {}),
        ("POST", "treaties/aldor.dun.1/withdraw/", {}),
        ("POST", "orders/", MARCH),
        ("PUT", "readiness/", {"ready": True}),
        ("DELETE", "orders/?kind=march&subject=kay&turn=2", None),
    ]
    for method, path, body in orders:
        with roll_back_afterwards():
            error = scenario.ruler.request_json(
                method, GAME_PATH + path, None if body is None else body | {"turn": 2}, 409
            )
        assert error["code"] == "wrong_turn", path
