"""The realms that a game with `when_ready` waits for."""

import pytest
from django.contrib.auth.models import User

from tests.support.api import ApiClient, create_master_client, create_player_client
from tests.support.worlds import make_unit, make_world_file
from turns import tasks
from turns.actions.rollback import roll_back_game
from turns.actions.schedules import update_schedule
from turns.actions.sealing import seal_turn

SCHEDULE_PATH, READINESS_PATH, INVITATIONS_PATH = (
    "games/game/schedule/",
    "games/game/readiness/",
    "games/game/invitations/",
)


@pytest.fixture(params=["campaign"])
def game(request, clock, create_test_game):
    """Realm a has no ruler yet, and the computer runs realm b."""
    game = create_test_game(
        make_world_file([make_unit("a"), make_unit("b", region="keep")], rules={"base": request.param})
    )
    game.realms.filter(key="b").update(computer=True)
    update_schedule(game, when_ready=True)
    return game


@pytest.fixture
def declare_ready(game, clock):
    """A function that declares `ruler` ready, runs the sweep, and returns the number of the last resolved turn."""

    def declare_and_sweep(ruler):
        with clock.capture_on_commit(execute=True):
            ruler.put(READINESS_PATH, {"ready": True})
        clock.advance_and_sweep()
        return get_resolved_turn(game)

    return declare_and_sweep


def get_resolved_turn(game):
    game.refresh_from_db()
    return game.resolved_turn


def get_awaited_keys(game):
    return create_master_client(game).get(SCHEDULE_PATH)["waiting_for"]


@pytest.mark.parametrize("game", ["campaign", "confrontation"], indirect=True)
def test_the_game_waits_for_a_ruler_who_joined_a_computer_run_realm(game, declare_ready):
    ruler_a, ruler_b = create_player_client(game, "a"), create_player_client(game, "b")
    for turn in (1, 2):
        assert (declare_ready(ruler_a), get_awaited_keys(game)) == (turn - 1, ["b"])
        assert declare_ready(ruler_b) == turn


def test_a_takeover_counts_while_its_turn_is_sealed(game):
    create_player_client(game, "b")
    seal_turn(game)
    assert get_awaited_keys(game) == ["b"]


def test_the_game_does_not_wait_for_a_ruler_who_hands_over_to_the_computer(game, declare_ready):
    ruler_a, ruler_b = create_player_client(game, "a"), create_player_client(game, "b")
    assert (declare_ready(ruler_a), declare_ready(ruler_b)) == (0, 1)
    ruler_b.post("games/game/orders/", {"computer": True})
    assert declare_ready(ruler_a) == 2
    ruler_b.post("games/game/orders/", {"computer": False})
    assert declare_ready(ruler_a) == 2


def test_a_ruler_who_joins_overrides_a_sealed_handover_to_the_computer(game):
    create_player_client(game, "a").post("games/game/orders/", {"computer": True})
    turn = seal_turn(game)
    create_player_client(game, "a", username="successor")
    tasks.resolve_turn_task(turn.pk)
    assert get_awaited_keys(game) == ["a"]


@pytest.mark.parametrize("is_computer_run", [False, True])
def test_the_game_waits_for_an_invited_ruler_to_join_and_be_ready(game, clock, declare_ready, is_computer_run):
    game.realms.filter(key="b").update(computer=is_computer_run)
    code = create_master_client(game).post(INVITATIONS_PATH, {"realm": "b"})["code"]
    assert (declare_ready(create_player_client(game, "a")), get_awaited_keys(game)) == (0, ["b"])
    join_response = ApiClient().post(
        "invitations/join/", {"code": code, "username": "bo", "password": "a long road north"}
    )
    clock.advance_and_sweep()
    assert get_resolved_turn(game) == 0
    assert declare_ready(ApiClient(join_response["token"])) == 1


@pytest.mark.parametrize("cause", ["expired", "revoked", "author deactivated"])
def test_the_turn_runs_once_the_invitation_is_invalid(game, clock, declare_ready, cause):
    key = create_master_client(game).post(INVITATIONS_PATH, {"realm": "b", "days": 1})["key"]
    assert declare_ready(create_player_client(game, "a")) == 0
    if cause == "revoked":
        create_master_client(game).delete(f"{INVITATIONS_PATH}{key}/")
    elif cause == "author deactivated":
        User.objects.filter(username="master").update(is_active=False)
    clock.advance_and_sweep(hours=24 if cause == "expired" else 0)
    assert get_resolved_turn(game) == 1


def test_the_game_does_not_wait_for_an_invited_captain(game, declare_ready):
    create_master_client(game).post(INVITATIONS_PATH, {"realm": "b", "captain": "Kay"})
    assert declare_ready(create_player_client(game, "a")) == 1


def test_readiness_declared_before_a_ruler_joined_is_cleared(game, declare_ready):
    ruler_a = create_player_client(game, "a")
    create_master_client(game).with_realm("b").put(READINESS_PATH, {"ready": True})
    create_player_client(game, "b")
    assert (declare_ready(ruler_a), get_awaited_keys(game)) == (0, ["b"])


def test_a_rollback_does_not_return_a_later_rulers_realm_to_the_computer(game, play_next_turn, declare_ready):
    ruler_a = create_player_client(game, "a")
    play_next_turn(game)
    ruler_b = create_player_client(game, "b")
    play_next_turn(game)
    roll_back_game(game, 1)
    assert (declare_ready(ruler_a), declare_ready(ruler_b)) == (0, 1)
    assert not game.realms.get(key="b").computer


def test_a_rollback_keeps_a_handover_by_a_ruler_who_had_already_joined(game, play_next_turn):
    create_player_client(game, "b").post("games/game/orders/", {"computer": True})
    play_next_turn(game)
    expected_digest = play_next_turn(game).digest
    roll_back_game(game, 2)
    assert play_next_turn(game).digest == expected_digest


def test_the_game_waits_for_an_invited_second_ruler_of_a_ready_realm(game, declare_ready):
    create_master_client(game).post(INVITATIONS_PATH, {"realm": "a"})
    assert (declare_ready(create_player_client(game, "a")), get_awaited_keys(game)) == (0, ["a"])
