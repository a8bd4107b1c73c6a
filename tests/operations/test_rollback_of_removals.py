"""A rollback restores removed entities with their dependent rows, but does not restore revoked access."""

import pytest
from django.contrib.auth.models import User

from accounts.actions.users import remove_player
from diplomacy import actions as diplomacy
from realms.actions.stances import assign_captains, cap_realm_stance, cap_unit_stances
from realmwar.core.errors import ConflictError
from realmwar.diplomacy.relations import Relation
from realmwar.state.units import Stance
from realmwar.turns.ruleset import compose_ruleset
from tests.support.api import create_master_client, create_player_client
from tests.support.worlds import make_unit, make_world_file
from turns.actions.editing import remove_entity
from turns.actions.games import publish_ruleset
from turns.actions.pruning import prune_history
from turns.actions.rollback import roll_back_game
from turns.actions.sync import sync_world
from turns.queries.world import load_game_world

LIST_ENDPOINTS = ("units", "battles", "players", "invitations", "treaties", "plans")


def remove_entities(game, section, *keys):
    for key in keys:
        remove_entity(game, section, {"key": key}, "umpire")


def get_user_realm_pairs(game):
    return set(game.players.values_list("user__username", "realm__key"))


@pytest.fixture
def game(create_test_game):
    return create_test_game(
        make_world_file([make_unit("a", 3000), make_unit("b", 2000), make_unit("c")], {"a b": "war"})
    )


def test_a_rollback_restores_a_removed_realm_with_all_data_visible_to_its_players(game, play_next_turn):
    ruler, captain = create_player_client(game, "b"), create_player_client(game, "b", "Cato")
    realm = game.realms.get(key="b")
    assign_captains(realm, {"b1": "Cato"}, "bo")
    ruler.put("games/game/plans/stand/", {"units": [{"key": "b1", "order": "hold"}]})
    ruler.post("games/game/invitations/", {"captain": "Nero"})
    for _ in range(3):
        diplomacy.offer_relation(realm, game.realms.get(key="c"), Relation.PEACE, "bo")
        play_next_turn(game)

    def fetch_visible_lists():
        return [
            *(ruler.get_all_results(f"games/game/{name}/") for name in LIST_ENDPOINTS),
            captain.get_all_results("games/game/units/"),
        ]

    expected_lists, expected_events = fetch_visible_lists(), ruler.get_all_results("games/game/events/")
    fourth_turn = play_next_turn(game)
    treaties = list(game.treaties.order_by("pk").values())
    assert all(expected_lists)
    remove_entities(game, "realms", "c", "b")
    play_next_turn(game)
    roll_back_game(game, 4)
    assert (fetch_visible_lists(), list(game.treaties.order_by("pk").values())) == (expected_lists, treaties)
    assert ruler.get_all_results("games/game/events/")[: len(expected_events)] == expected_events
    assert play_next_turn(game).digest == fourth_turn.digest


def test_a_removed_realm_is_restored_only_by_a_rollback_to_a_turn_that_had_it(game, play_next_turn):
    create_player_client(game, "b", username="bo")
    play_next_turn(game)
    play_next_turn(game)
    remove_entities(game, "realms", "b")
    play_next_turn(game)
    prune_history(game, 2)
    roll_back_game(game, 3)
    assert get_user_realm_pairs(game) == set()
    roll_back_game(game, 2)
    assert (get_user_realm_pairs(game), game.battles.count()) == ({("bo", "b")}, 0)


def test_removed_deleted_and_moved_players_are_not_restored_with_their_realm(game, play_next_turn):
    usernames = ("removed_before", "removed_after", "deleted", "moved", "faithful")
    api_clients = {name: create_player_client(game, "b", username=name) for name in usernames}
    code = api_clients["removed_after"].post("games/game/invitations/", {"captain": "Nero"})["code"]
    play_next_turn(game)
    remove_player(game.players.get(user__username="removed_before"), "umpire")
    remove_entities(game, "realms", "b")
    for name in ("removed_after", "moved"):
        create_player_client(game, "a", username=name)
    create_master_client(game).delete("games/game/players/removed_after/")
    User.objects.get(username="deleted").delete()
    User.objects.create(username="deleted")
    roll_back_game(game, 1)
    assert get_user_realm_pairs(game) == {("moved", "a"), ("faithful", "b")}
    api_clients["removed_after"].post("invitations/accept/", {"code": code}, status=404)


def test_a_restored_realm_replaces_a_later_realm_with_the_same_key(game, play_next_turn):
    ruler = create_player_client(game, "b", username="bo")
    play_next_turn(game)
    play_next_turn(game)
    remove_entities(game, "realms", "b")
    sync_world(game, {"realms": [{"key": "b"}]}, "umpire")
    for name in ("bo", "stranger"):
        create_player_client(game, "b", username=name)
    roll_back_game(game, 2)
    assert (get_user_realm_pairs(game), len(ruler.get_all_results("games/game/battles/"))) == ({("bo", "b")}, 1)


@pytest.mark.parametrize("later_change", ["lifted", "units", "regions", "realms"])
def test_a_rollback_restores_the_masters_stance_caps(game, play_next_turn, later_change):
    realm = game.realms.get(key="b")
    cap_unit_stances(realm, {"b1": Stance.DEFENSIVE}, "umpire", as_master=True)
    cap_realm_stance(realm, Stance.DEFENSIVE, "umpire", as_master=True)
    play_next_turn(game)
    second_turn = play_next_turn(game)
    if later_change == "lifted":
        cap_unit_stances(realm, {"b1": Stance.MURDEROUS}, "umpire", as_master=True)
        sync_world(game, {"realms": [{"key": "b", "stance_cap": "murderous"}]}, "umpire")
    else:
        remove_entities(
            game, later_change, {"units": "b1", "regions": game.regions.get().key, "realms": "b"}[later_change]
        )
    roll_back_game(game, 2)
    with pytest.raises(ConflictError, match="capped b1 at defensive"):
        cap_unit_stances(realm, {"b1": Stance.NORMAL}, "bo")
    with pytest.raises(ConflictError, match="capped b at defensive"):
        cap_realm_stance(realm, Stance.NORMAL, "bo")
    assert play_next_turn(game).digest == second_turn.digest


def test_a_ruler_can_lift_their_own_cap_after_the_masters_override_is_rolled_back(game, play_next_turn):
    realm = game.realms.get(key="b")
    cap_unit_stances(realm, {"b1": Stance.NORMAL}, "bo")
    play_next_turn(game)
    cap_unit_stances(realm, {"b1": Stance.EVASIVE}, "umpire", as_master=True)
    roll_back_game(game, 1)
    cap_unit_stances(realm, {"b1": Stance.MURDEROUS}, "bo")
    play_next_turn(game)
    assert game.units.get(key="b1").stance_cap == Stance.MURDEROUS


def test_a_rollback_to_a_world_that_is_invalid_under_the_latest_ruleset_is_rejected(create_test_game, play_next_turn):
    rules = {"campaign": {"profiles": {"roman": {}}}}
    game = create_test_game({"name": "Old", "rules": rules, "realms": [{"key": "a", "profile": "roman"}]})
    play_next_turn(game)
    sync_world(game, {"name": "New", "realms": [{"key": "a", "profile": None}]}, "umpire")
    publish_ruleset(game, compose_ruleset({}), "admin")
    with pytest.raises(ConflictError, match="lack 'roman'"):
        roll_back_game(game, 1)
    publish_ruleset(game, compose_ruleset(rules), "admin")
    roll_back_game(game, 1)
    game.refresh_from_db()
    assert (game.name, *load_game_world(game).world.realms.profile) == ("Old", "roman")
