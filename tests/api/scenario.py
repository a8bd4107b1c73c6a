"""A game in which every API operation can be called, and the table of those calls.

Each module in `tests/api/calls/` has a list `CALLS`. Every operation in the OpenAPI schema must be in one of them.
"""

import importlib
import pkgutil
from collections.abc import Callable
from contextlib import contextmanager
from dataclasses import dataclass, field

from django.db import transaction

from tests.api import calls
from tests.support.api import ApiClient, create_master_client, create_player_client, get_openapi_operations
from tests.support.worlds import make_unit, make_world_file

GAME_PATH = "games/game/"
ALDOR_CALLERS = "captain ruler acting"
"""The captain commands the unit aldor1. `acting` is the game master with Aldor in Realmwar-Realm."""
GAME_MEMBERS = f"rival {ALDOR_CALLERS} master"
"""The rival rules Brenn."""
AUTHENTICATED_CALLERS = "outsider rival captain ruler master"
"""The authenticated callers without Realmwar-Realm. The outsider rules a realm named Aldor in another game."""
ALL_CALLERS = f"anonymous acting {AUTHENTICATED_CALLERS}"


@dataclass(frozen=True)
class ApiCall:
    operation_id: str
    allowed_for: str
    """The callers who succeed. The others must get 401 if anonymous, otherwise 403 or 404."""
    path_parameters: dict = field(default_factory=dict)
    """The path parameters other than `game`."""
    body: object = None
    query: str = ""
    prepare: Callable | None = None
    """Called with the scenario before the request. It may return a dict that overrides fields of the call."""
    invalid_for: str = ""
    """The callers who must get 400, because the body names what they do not command."""
    random_fields: tuple = ()
    """Response fields that differ on each request, such as tokens."""


def list_api_calls():
    modules = (
        importlib.import_module(f"{calls.__name__}.{module_info.name}")
        for module_info in pkgutil.iter_modules(calls.__path__)
    )
    return [call for module in modules for call in module.CALLS]


def make_scenario_world():
    """Aldor and Brenn fight at the ford, and Cael camps beside Aldor. Aldor has neither land nor troops at `far`."""
    units = [
        make_unit("aldor", 300, captain="kay"),
        make_unit("aldor", 200, type="archers"),
        make_unit("aldor", 400, region="camp"),
        make_unit("brenn", 450),
        make_unit("brenn", 300, region="far"),
        make_unit("cael", 3500, region="camp"),
        make_unit("cael", 250, region="far"),
    ]
    world_file = make_world_file(units, {"aldor brenn": "war"}, realms=["dun"], routes=[{"from": "ford", "to": "camp"}])
    return world_file | {"name": "Test Scenario"}


class ApiScenario:
    """One turn has been played. Brenn has offered Aldor peace, and Aldor has offered Dun peace."""

    def __init__(self, create_test_game, play_next_turn, world_file=None, apply_hidden_changes=lambda scenario: None):
        self.game, self.play_next_turn = create_test_game(world_file or make_scenario_world()), play_next_turn
        self.anonymous, self.outsider = (
            ApiClient(),
            create_player_client(create_test_game(make_scenario_world(), "other"), "aldor"),
        )
        self.ruler, self.captain = (
            create_player_client(self.game, "aldor"),
            create_player_client(self.game, "aldor", "kay"),
        )
        self.rival, self.master = create_player_client(self.game, "brenn"), create_master_client(self.game)
        self.acting = self.master.with_realm("aldor")
        apply_hidden_changes(self)
        play_next_turn(self.game)
        apply_hidden_changes(self)
        self.rival.post(f"{GAME_PATH}treaties/", {"kind": "offer", "other": "aldor", "relation": "peace"})
        self.ruler.post(f"{GAME_PATH}treaties/", {"kind": "offer", "other": "dun", "relation": "peace"})

    def send_as_each_caller(self, call, callers):
        """Return the response to `call` by caller name. Each request is rolled back before the next."""
        with roll_back_afterwards():
            call_fields = vars(call) | ((call.prepare and call.prepare(self)) or {})
            method, path, _ = get_openapi_operations()[call.operation_id]
            url = f"{path.format(**{'game': 'game'} | call_fields['path_parameters'])}?{call_fields['query']}"
            return {caller: self._send_and_roll_back(caller, method, url, call_fields["body"]) for caller in callers}

    def _send_and_roll_back(self, caller, *request):
        with roll_back_afterwards():
            return getattr(self, caller).send_request(*request)


@contextmanager
def roll_back_afterwards():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)
