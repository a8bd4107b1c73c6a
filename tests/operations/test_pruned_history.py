"""Every reader of pruned history reports that it was pruned."""

import pytest
from django.contrib.auth.models import User
from django.core.management import call_command

from operations.actions.webhooks import add_webhook
from realmwar.core.errors import NotFoundError
from tests.support.api import create_master_client, create_player_client
from turns.actions.pruning import prune_history

GAME_PATH = "games/game/"


@pytest.fixture
def played_game(create_test_game, duel_world_file, play_next_turn):
    """A campaign with three resolved turns."""
    game = create_test_game(duel_world_file | {"rules": {"campaign": {"economy": {"enabled": True}}}})
    for _ in range(3):
        play_next_turn(game)
    return game


@pytest.mark.parametrize("role", ["master", "ruler"])
def test_the_feed_reports_a_gap_once_to_every_cursor_before_it(played_game, role):
    api_client = create_master_client(played_game) if role == "master" else create_player_client(played_game, "a")
    original_events = api_client.get_all_results(f"{GAME_PATH}events/")
    assert "events_pruned" not in [event["kind"] for event in original_events]
    prune_history(played_game, 1)
    pruning_marker, *kept_events = api_client.get_all_results(f"{GAME_PATH}events/?limit=1")
    assert pruning_marker["kind"] == "events_pruned"
    assert kept_events == original_events[-len(kept_events) :] != original_events
    for event in original_events[: -len(kept_events) - 1]:
        assert api_client.get_all_results(f"{GAME_PATH}events/?after={event['number']}") == [
            pruning_marker,
            *kept_events,
        ]
    assert api_client.get_all_results(f"{GAME_PATH}events/?from_turn=2") == [pruning_marker, *kept_events]
    assert api_client.get_all_results(f"{GAME_PATH}events/?after={pruning_marker['number']}") == kept_events
    assert api_client.get_all_results(f"{GAME_PATH}events/?after={kept_events[0]['number']}") == kept_events[1:]


@pytest.mark.parametrize("path", ["battles/?turn=1", "battles/1-ford-1/", "battles/1-ford-1/replay/", "reports/1/"])
def test_battles_and_reports_of_a_pruned_turn_return_410(played_game, path):
    ruler = create_player_client(played_game, "a")
    ruler.get(GAME_PATH + path)
    prune_history(played_game, 1)
    error = ruler.get(GAME_PATH + path, status=410)
    assert error["code"] == "pruned"
    assert "turn 1 of game has been pruned" in error["message"]


def test_kept_and_future_turns_are_not_reported_as_pruned(played_game):
    ruler = create_player_client(played_game, "a")
    assert ruler.get(f"{GAME_PATH}battles/")["last_pruned_turn"] == 0
    prune_history(played_game, 1)
    assert ruler.get(f"{GAME_PATH}battles/")["last_pruned_turn"] == 2
    assert ruler.get(f"{GAME_PATH}battles/?turn=9")["results"] == []
    assert ruler.get(f"{GAME_PATH}reports/3/")["turn"] == 3
    assert ruler.get(f"{GAME_PATH}battles/3-nowhere-1/", status=404)["code"] == "not_found"


def test_the_report_command_distinguishes_a_pruned_turn_from_one_without_a_campaign(game, play_next_turn):
    play_next_turn(game)
    play_next_turn(game)
    prune_history(game, 1)
    for turn, message in ((1, "turn 1 of game has been pruned"), (2, "had no campaign system on$")):
        with pytest.raises(NotFoundError, match=message):
            call_command("report", "game", turn=turn)


@pytest.mark.parametrize("path", ["battles/battle", "realms/event"])
def test_admin_lists_name_the_pruned_turns(played_game, client, path):
    client.force_login(User.objects.create_superuser("ann"), "django.contrib.auth.backends.ModelBackend")
    urls = [f"/admin/{path}/?game__id__exact={played_game.pk}", f"/admin/{path}/"]
    assert not any("has been pruned" in client.get(url).text for url in urls)
    prune_history(played_game, 1)
    assert all("The history of game up to turn 2 has been pruned" in client.get(url).text for url in urls)


def test_prune_keeps_the_events_of_a_new_game_for_a_webhook_of_all_games(
    create_test_game, duel_world_file, play_next_turn
):
    add_webhook("http://127.0.0.1:9/never-called")
    game = create_test_game(duel_world_file)
    play_next_turn(game)
    play_next_turn(game)
    assert prune_history(game, 1)["events"] == 0


def test_a_treaty_key_is_not_reused_after_pruning(game, play_next_turn):
    ruler, offer = create_player_client(game, "a"), {"kind": "offer", "other": "b", "relation": "peace"}
    for _ in range(2):
        treaty_key = ruler.post(f"{GAME_PATH}treaties/", offer)["key"]
        ruler.post(f"{GAME_PATH}treaties/{treaty_key}/withdraw/")
    while game.open_turn <= game.treaties.last().last_turn + 1:
        play_next_turn(game)
    assert prune_history(game, 1)["treaties"] > 0
    assert ruler.post(f"{GAME_PATH}treaties/", offer)["key"] == "a.b.3"
