"""Permissions for the overview, schedules, turns and rollbacks grant exactly what they name."""

import pytest

from turns.actions.schedules import update_schedule
from turns.actions.sealing import seal_turn
from turns.models import Schedule
from turns.timetable import Timetable


def get_schedule_url(game):
    return f"/admin/turns/schedule/{game.pk}/change/"


@pytest.mark.parametrize(
    ("permission", "expected_statuses"),
    [("view_game", (403, 403)), ("view_schedule", (200, 403)), ("change_schedule", (200, 200))],
)
def test_the_schedule_page_follows_the_schedule_permissions(create_staff, game, permission, expected_statuses):
    staff_client, url = create_staff("user", [permission]), get_schedule_url(game)
    assert (
        staff_client.get(url).status_code,
        staff_client.post(url, {"paused": "yes"}).status_code,
    ) == expected_statuses
    assert staff_client.get(f"/admin/turns/schedule/?game__id__exact={game.pk}").status_code == expected_statuses[0]
    assert Schedule.objects.exists() == (permission == "change_schedule")


@pytest.mark.parametrize("permission", ["view_game", "view_schedule", "view_turn"])
def test_the_overview_shows_the_schedule_and_turns_only_with_their_permissions(
    create_staff, game, play_next_turn, permission
):
    update_schedule(game, timetable=Timetable(3600))
    digest, staff_client = play_next_turn(game).digest[:16], create_staff("user", ["view_game", permission])
    page_text = staff_client.get("change/").text
    assert ("runs by itself at" in page_text, digest in page_text) == (
        permission == "view_schedule",
        permission == "view_turn",
    )
    game.turns.filter(pk=seal_turn(game).pk).update(error="KeyError: pikes")
    assert ("KeyError: pikes" in staff_client.get("change/").text) == (permission == "view_turn")


def test_change_game_opens_the_overview_that_its_list_links_to(create_staff):
    staff_client = create_staff("user", ["change_game"])
    assert staff_client.build_url("change/") in staff_client.get("/admin/realms/game/").text
    assert staff_client.get("change/").status_code == 200


def test_add_turn_runs_a_turn_without_view_game(create_staff, game):
    staff_client = create_staff("user", ["add_turn"])
    assert "Run turn 1" in staff_client.get(f"/admin/turns/turn/add/?game__id__exact={game.pk}").text
    assert "Run turn 2" in staff_client.post("run/", {"expect": 1}).text
    assert "the next turn of game is 2, not 5" in staff_client.post("run/", {"expect": 5}).text
    assert game.resolved_turn == 1


def test_add_rollback_rolls_back_without_view_game(create_staff, game, play_next_turn):
    play_next_turn(game)
    staff_client = create_staff("user", ["add_rollback"])
    assert f"?game__id__exact={game.pk}" in staff_client.get("/admin/turns/rollback/add/").text
    assert (
        "Turn 1 is open again"
        in staff_client.post(f"/admin/turns/rollback/add/?game__id__exact={game.pk}", {"to_turn": 1}).text
    )


@pytest.mark.parametrize("model", ["turn", "rollback"])
def test_turns_and_rollbacks_need_their_own_permissions(create_staff, game, model):
    game_viewer, viewer = create_staff("game_viewer", ["view_game"]), create_staff("viewer", [f"view_{model}"])
    url, query = f"/admin/turns/{model}/", f"?game__id__exact={game.pk}"
    assert [staff_client.get(url + query).status_code for staff_client in (game_viewer, viewer)] == [403, 200]
    assert [staff_client.get(f"{url}add/{query}").status_code for staff_client in (game_viewer, viewer)] == [403, 403]
