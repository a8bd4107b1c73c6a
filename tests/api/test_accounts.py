"""Joining, signing in, tokens, and leaving."""

from datetime import timedelta

import pytest
from django.contrib.auth.models import User
from django.utils import timezone

from accounts.actions.users import add_game_master_with_token, add_ruler_with_token
from accounts.models import GameMaster, Invitation
from realms.models import Game
from realmwar.core.errors import ConflictError
from tests.api.scenario import GAME_PATH, make_scenario_world
from tests.support.api import ApiClient, create_master_client, create_player_client

CREDENTIALS = {"username": "ann", "password": " seven silver swans "}
MARKUP = "<script>alert(1)</script>"


@pytest.fixture
def master(create_test_game):
    return create_master_client(create_test_game(make_scenario_world()))


def create_invitation(master, **invitation_fields):
    return master.post(f"{GAME_PATH}invitations/", {"realm": "aldor"} | invitation_fields)


def test_an_invited_captain_commands_only_their_own_units_and_the_link_works_once(master):
    code = create_invitation(master, captain="kay")["code"]
    acceptance = ApiClient().post("invitations/join/", CREDENTIALS | {"code": code})
    assert (acceptance["game"]["role"], acceptance["game"]["realm"]) == ("captain", "aldor")
    assert [unit["key"] for unit in ApiClient(acceptance["token"]).get_all_results(f"{GAME_PATH}units/")] == ["aldor1"]
    ApiClient().post("invitations/join/", CREDENTIALS | {"code": code, "username": "bob"}, status=404)
    assert master.get_all_results(f"{GAME_PATH}invitations/") == []


def test_a_rejected_join_changes_no_account_and_leaves_the_invitation_valid(master):
    join_body = {"code": create_invitation(master)["code"]} | CREDENTIALS
    assert (
        ApiClient().post("invitations/join/", join_body | {"username": "master"}, status=409)["code"]
        == "username_taken"
    )
    assert (
        ApiClient().post("invitations/join/", join_body | {"password": "1"}, status=400)["problems"][0]["place"]
        == "password"
    )
    assert ApiClient().post("invitations/join/", join_body)["game"]["role"] == "ruler"


def test_an_invitation_ends_when_it_expires_or_its_author_leaves(create_test_game):
    game = create_test_game(make_scenario_world())
    ruler_invitation, master_invitation = (
        create_invitation(create_player_client(game, "aldor"), captain="kay"),
        create_invitation(create_master_client(game)),
    )
    create_master_client(game).delete(f"{GAME_PATH}players/game-aldor-ruler/")
    ApiClient().post("invitations/join/", CREDENTIALS | {"code": ruler_invitation["code"]}, status=404)
    Invitation.objects.update(expires=timezone.now() - timedelta(seconds=1))
    ApiClient().post("invitations/join/", CREDENTIALS | {"code": master_invitation["code"]}, status=404)


def test_the_join_page_escapes_names_and_signs_the_user_in(master, client):
    master.patch(f"{GAME_PATH}world/", {"name": MARKUP, "realms": [{"key": "aldor", "name": MARKUP}]})
    url = create_invitation(master, captain=MARKUP)["url"]
    initial_page, rejected_page = client.get(url), client.post(url, CREDENTIALS | {"username": "master"})
    assert "is taken" in rejected_page.text
    assert 'value="master"' in rejected_page.text
    for page in (initial_page, rejected_page):
        assert "&lt;script&gt;" in page.text
        assert "<script" not in page.text
    code = client.post(url, CREDENTIALS)["Location"].removeprefix("/#sign-in=")
    assert ApiClient(ApiClient().post("sign-in/link/", {"code": code})["token"]).get(GAME_PATH)["captain"] == MARKUP
    assert client.get(url).status_code == 404


def test_repeated_wrong_passwords_lock_the_account_out(master, settings):
    master.put("me/password/", {"password": CREDENTIALS["password"]})
    valid_credentials = CREDENTIALS | {"username": "master"}
    assert ApiClient(ApiClient().post("sign-in/", valid_credentials)["token"]).get("me/")["username"] == "master"
    master.put("me/password/", {"password": "another long phrase"}, status=400)
    statuses = [
        ApiClient().send_request("POST", "sign-in/", valid_credentials | {"password": "wrong"}).status_code
        for _ in range(10)
    ]
    assert (statuses[0], statuses[-1]) == (401, 429)
    assert ApiClient().post("sign-in/", valid_credentials, status=429)["code"] == "throttled"


def test_a_sign_in_link_gives_one_token(master):
    link = master.post("sign-in-links/")
    assert link["url"].endswith(f"/#sign-in={link['code']}")
    assert (
        ApiClient(ApiClient().post("sign-in/link/", {"code": link["code"]})["token"]).get(GAME_PATH)["role"] == "master"
    )
    ApiClient().post("sign-in/link/", {"code": link["code"]}, status=404)


def test_tokens_are_listed_without_their_secrets_and_can_be_revoked(master):
    new_token = master.post("tokens/", {"days": 2})
    tokens = master.get_all_results("tokens/?limit=1")
    assert sorted((token["current"], token["expires"] is None) for token in tokens) == [(False, False), (True, True)]
    assert new_token["token"][:8] not in str(tokens)
    master.delete(f"tokens/{new_token['key']}/")
    ApiClient(new_token["token"]).get("me/", status=401)
    master.delete("tokens/current/")
    master.get("me/", status=401)


def test_deleting_a_user_preserves_their_realms_treaties_orders_and_reports(scenario):
    scenario.ruler.patch(f"{GAME_PATH}units/aldor1/", {"stance": "defensive"})
    scenario.ruler.post(f"{GAME_PATH}treaties/brenn.aldor.1/accept/")
    report = scenario.acting.get(f"{GAME_PATH}battles/1-ford-1/")
    User.objects.get(username="game-aldor-ruler").delete()
    scenario.ruler.get(GAME_PATH, status=401)
    assert scenario.play_next_turn(scenario.game).state == "done"
    assert scenario.acting.get(f"{GAME_PATH}battles/1-ford-1/") == report
    assert scenario.acting.get(f"{GAME_PATH}units/aldor1/")["stance"] == "defensive"
    assert scenario.rival.get_all_results(f"{GAME_PATH}relations/")[0]["standing"] == "peace"


def test_a_ruler_who_joins_takes_the_realm_over_from_the_computer(create_test_game, play_next_turn):
    world_file = make_scenario_world() | {"rules": {"base": "campaign"}}
    game = create_test_game(world_file | {"realms": [realm | {"computer": True} for realm in world_file["realms"]]})
    create_player_client(game, "aldor"), create_player_client(game, "brenn", "kay")
    play_next_turn(game)
    assert [realm.key for realm in game.realms.filter(computer=False)] == ["aldor"]


def test_an_invitation_is_invalid_once_its_author_loses_their_role(master):
    ruler = create_player_client(Game.objects.get(), "aldor", username="rex")
    ruler_invitation, master_invitation = create_invitation(ruler, captain="kay"), create_invitation(master)
    User.objects.filter(username="rex").delete()
    assert [invitation["author"] for invitation in master.get_all_results(f"{GAME_PATH}invitations/")] == ["master"]
    GameMaster.objects.all().delete()
    for invitation in (ruler_invitation, master_invitation):
        ApiClient().post("invitations/join/", CREDENTIALS | {"code": invitation["code"]}, status=404)


def test_a_self_registered_account_gets_a_new_role_only_with_allow_existing(master):
    game = Game.objects.get()
    self_registered_client = ApiClient(
        ApiClient().post("invitations/join/", CREDENTIALS | {"code": create_invitation(master)["code"]})["token"]
    )
    assert ApiClient(add_ruler_with_token(game.realms.get(key="aldor"), "ann")[1]).get(GAME_PATH)["realm"] == "aldor"
    self_registered_client.delete(f"{GAME_PATH}players/ann/")
    with pytest.raises(ConflictError, match="joined by invitation"):
        add_game_master_with_token(game, "ann")
    with pytest.raises(ConflictError, match="joined by invitation"):
        add_ruler_with_token(game.realms.get(key="brenn"), "ann")
    self_registered_client.get(GAME_PATH, status=404)
    add_game_master_with_token(game, "ann", allow_existing=True)
    assert self_registered_client.get(GAME_PATH)["role"] == "master"


def test_a_ruler_token_is_not_issued_to_an_admin_or_game_master_by_default(master):
    User.objects.create_superuser("admin")
    for name in ("admin", "master"):
        with pytest.raises(ConflictError, match="through the fog"):
            add_ruler_with_token(Game.objects.get().realms.first(), name)
