"""Feed cursors that a restored backup has invalidated."""

from django.db.models import F

from realms.actions.events import PendingEvent, record_events
from realms.actions.locking import lock_game
from realms.models import Game
from realms.queries.events import PUBLIC_CURSOR_STRIDE
from tests.api.scenario import GAME_PATH


def test_a_cursor_beyond_the_last_event_is_rejected(scenario):
    for caller, step in ((scenario.master, 1), (scenario.ruler, PUBLIC_CURSOR_STRIDE)):
        last_number = caller.get_all_results(f"{GAME_PATH}events/")[-1]["number"]
        assert caller.get_all_results(f"{GAME_PATH}events/?after={last_number}") == []
        assert caller.get(f"{GAME_PATH}events/?after={last_number + step}", status=409)["code"] == "cursor_ahead"


def test_a_cursor_in_a_gap_of_the_numbers_repeats_no_event(scenario):
    cursor = scenario.ruler.get(GAME_PATH)["feed_start"] + 2 * PUBLIC_CURSOR_STRIDE
    Game.objects.update(last_event=F("last_event") + 5, last_public_event=F("last_public_event") + 3)
    with lock_game(scenario.game.pk) as game:
        record_events(game, [PendingEvent("restored", {})])
    assert [event["kind"] for event in scenario.ruler.get_all_results(f"{GAME_PATH}events/?after={cursor}")] == [
        "restored"
    ]
