"""Staff can do what their permissions grant, and cannot extend them."""

import pytest
from django.contrib.auth.models import Group, Permission, User
from django.core.files.uploadedfile import SimpleUploadedFile
from knox.models import AuthToken

from accounts.actions.users import add_game_master, add_ruler_with_token, create_token
from accounts.models import GameMaster
from tests.admin.support import build_add_url, build_object_url, dump_world, make_border_world
from tests.support.api import ApiClient

PASSWORD = "seven silver swans"
PASSWORD_FIELDS = {"usable_password": "true", "password1": PASSWORD, "password2": PASSWORD}
USER_PERMISSIONS = ["change_user", "delete_user", "add_authtoken", "change_authtoken", "delete_authtoken"]


@pytest.fixture
def game(create_test_game):
    campaign = {
        "rules": {"base": "campaign"},
        "commanders": [{"key": "cy", "realm": "c", "region": "keep"}],
        "spies": [{"realm": "c", "region": "keep"}],
        "garrisons": [{"realm": "c", "region": "keep", "risk": 1}],
        "levies": [{"realm": "c", "region": "keep", "type": "archers"}],
    }
    return create_test_game(make_border_world() | campaign)


def get_permission_ids(*codenames):
    return list(Permission.objects.filter(codename__in=codenames).values_list("pk", flat=True))


def create_group(name, *codenames):
    group = Group.objects.create(name=name)
    group.permissions.set(get_permission_ids(*codenames))
    return group


def post_user_form(staff_client, user, **fields):
    required_fields = {"username": user.username, "date_joined_0": "2026-01-01", "date_joined_1": "00:00"}
    return staff_client.post(build_object_url(user), required_fields | {"is_active": "on", "is_staff": "on"} | fields)


def test_change_user_grants_only_permissions_that_the_editor_has(create_staff):
    editor, user = create_staff("editor", ["change_user", "view_game"]), User.objects.create_user("pat")
    for target in (editor.user, user):
        post_user_form(
            editor, target, user_permissions=get_permission_ids("change_user", "view_game"), is_superuser="on"
        )
        post_user_form(editor, target, user_permissions=get_permission_ids("change_user", "delete_game"))
        post_user_form(editor, target, groups=[create_group(f"deleters-{target}", "delete_game").pk])
        assert User.objects.get(pk=target.pk).get_all_permissions() == {"auth.change_user", "realms.view_game"}
    post_user_form(editor, user, groups=[create_group("readers", "view_game").pk])
    assert User.objects.get(pk=user.pk).get_all_permissions() == {"realms.view_game"}


def test_superuser_can_grant_superuser(admin):
    post_user_form(admin, User.objects.create_user("pat"), is_superuser="on")
    assert User.objects.get(username="pat").is_superuser


@pytest.mark.parametrize("privilege", ["superuser", "permission", "group", "inactive", "master", "game_creator"])
def test_account_with_more_privileges_cannot_be_modified_or_impersonated(create_staff, game, privilege):
    editor = create_staff("editor", [*USER_PERMISSIONS, "delete_gamemaster"])
    target = User.objects.create_user("pat", is_superuser=privilege == "superuser", is_active=privilege != "inactive")
    if privilege in ("permission", "inactive"):
        target.user_permissions.set(get_permission_ids("delete_game"))
    elif privilege == "group":
        target.groups.add(create_group("deleters", "delete_game"))
    elif privilege != "superuser":
        add_game_master(target, game if privilege == "master" else None)
    token, own_token = create_token(target)[0], create_token(editor.user)[0]
    expected_row = User.objects.values().get(pk=target.pk)

    assert editor.post(f"/admin/auth/user/{target.pk}/password/", PASSWORD_FIELDS).status_code == 403
    assert post_user_form(editor, target).status_code == 403
    assert editor.post(build_object_url(target, "delete"), {"post": "yes"}).status_code == 403
    editor.post("/admin/auth/user/", {"action": "delete_selected", "_selected_action": target.pk, "post": "yes"})
    editor.post("/admin/knox/authtoken/add/", {"user": target.pk})
    editor.post(build_object_url(own_token), {"user": target.pk, "digest": own_token.digest, "token_key": "x"})
    editor.post(build_object_url(token, "delete"), {"post": "yes"})

    assert User.objects.values().get(pk=target.pk) == expected_row
    assert list(AuthToken.objects.filter(user=target)) == [token]


def test_player_account_can_be_given_a_password_and_a_token(create_staff, game):
    editor, user = create_staff("editor", USER_PERMISSIONS), add_ruler_with_token(game.realms.first(), "pat")[0].user
    editor.post(f"/admin/auth/user/{user.pk}/password/", PASSWORD_FIELDS)
    editor.post("/admin/knox/authtoken/add/", {"user": user.pk})
    assert User.objects.get(pk=user.pk).check_password(PASSWORD)
    assert AuthToken.objects.filter(user=user).count() == 2


def test_add_user_alone_creates_an_account_without_privileges(create_staff):
    fields = PASSWORD_FIELDS | {"username": "pat", "is_superuser": "on", "is_staff": "on"}
    assert create_staff("editor", ["add_user"]).post("/admin/auth/user/add/", fields).status_code == 200
    assert User.objects.filter(username="pat", is_superuser=False, is_staff=False).exists()


def test_group_permissions_are_limited_to_those_of_the_editor(create_staff):
    editor = create_staff("editor", ["add_group", "change_group", "delete_group", "view_game"])
    own_group, privileged_group = create_group("own"), create_group("deleters", "delete_game")
    editor.user.groups.add(own_group)
    editor.post(build_object_url(own_group), {"name": "own", "permissions": get_permission_ids("delete_game")})
    editor.post("/admin/auth/group/add/", {"name": "new", "permissions": get_permission_ids("delete_game")})
    assert list(Group.objects.filter(permissions__codename="delete_game")) == [privileged_group]
    assert editor.post(build_object_url(privileged_group), {"name": "emptied"}).status_code == 403
    assert editor.post(build_object_url(privileged_group, "delete"), {"post": "yes"}).status_code == 403
    editor.post(build_object_url(own_group), {"name": "own", "permissions": get_permission_ids("view_game")})
    assert own_group.permissions.get().codename == "view_game"


@pytest.mark.parametrize(
    ("collection", "key", "dependents"),
    [
        ("regions", "keep", ["unit", "commander", "garrison", "levy", "spynetwork", "route"]),
        ("realms", "c", ["unit", "commander", "garrison", "levy", "spynetwork", "realmrelation", "player"]),
    ],
)
def test_cascade_requires_the_delete_permission_of_every_dependent(create_staff, game, collection, key, dependents):
    add_ruler_with_token(game.realms.get(key="c"), "pat")
    entity, expected_state = getattr(game, collection).get(key=key), dump_world(game)
    codenames = {f"{action}_{entity._meta.model_name}" for action in ("view", "delete")}
    codenames |= {f"delete_{model_name}" for model_name in dependents}
    for model_name in dependents:
        staff_client, permission = (
            create_staff(model_name, codenames - {f"delete_{model_name}"}),
            Permission.objects.get(codename=f"delete_{model_name}"),
        )
        response = staff_client.post(build_object_url(entity, "delete"))
        assert dump_world(game) == expected_state
        assert response.status_code == 403
        for page_response in (response, staff_client.get(build_object_url(entity, "delete"))):
            assert permission.name in page_response.text
            assert "Yes, delete it" not in page_response.text
    assert "Deleted" in create_staff("all", codenames).post(build_object_url(entity, "delete")).text
    assert not getattr(game, collection).filter(key=key).exists()


def test_add_or_delete_permission_alone_is_sufficient(create_staff, game):
    creator = create_staff("creator", ["add_region"])
    assert "/admin/realms/region/add/" in creator.get("/admin/").text
    assert "Saved" in creator.post(build_add_url("realms/region", game), {"key": "moor"}).text
    assert (
        "Deleted"
        in create_staff("deleter", ["delete_region"])
        .post(build_object_url(game.regions.get(key="moor"), "delete"))
        .text
    )
    assert not game.regions.filter(key="moor").exists()


def test_world_file_that_removes_players_requires_delete_player(create_staff, game):
    add_ruler_with_token(game.realms.get(key="b"), "pat")
    codenames = set(Permission.objects.values_list("codename", flat=True))
    for username, excluded_codenames, expected_count in (("limited", {"delete_player"}, 1), ("full", set(), 0)):
        upload = SimpleUploadedFile("patch.yaml", b"remove: {realms: [b], units: [b1, b2]}")
        create_staff(username, codenames - excluded_codenames).post("apply/", {"world": upload})
        assert (game.players.count(), game.realms.filter(key="b").count()) == (expected_count, expected_count)


def test_master_form_preselects_the_game_and_rejects_a_blank_one(admin, game):
    user, path = (
        User.objects.create_user("pat"),
        f"/admin/accounts/gamemaster/add/?_changelist_filters=game__id__exact%3D{game.pk}",
    )
    admin.post(path, {"user": user.pk, "game": ""})
    admin.post(path, {"user": user.pk, "game": game.pk, "may_create_games": "on"})
    assert not GameMaster.objects.exists()
    assert f'<option value="{game.pk}" selected>' in admin.get(path).text
    for _ in range(2):
        assert admin.post(path, {"user": user.pk, "may_create_games": "on"}).status_code == 200
    assert GameMaster.objects.get().game is None


def test_add_master_appoints_others_to_a_game_and_nothing_more(create_staff, game):
    staff_client, user, path = (
        create_staff("admin", ["add_gamemaster"]),
        User.objects.create_user("pat"),
        "/admin/accounts/gamemaster/add/",
    )
    staff_client.post(path, {"user": user.pk, "may_create_games": "on"})
    staff_client.post(path, {"user": staff_client.user.pk, "game": game.pk})
    assert not GameMaster.objects.exists()
    assert f'<option value="{user.pk}">pat' in staff_client.get(path).text
    staff_client.post(path, {"user": user.pk, "game": game.pk})
    assert list(GameMaster.objects.values_list("user", "game")) == [(user.pk, game.pk)]


def test_add_player_creates_an_account_only_with_add_user(create_staff, game):
    path, fields = build_add_url("accounts/player", game), {"realm": "a", "username": "pat"}
    staff_client = create_staff("admin", ["add_player"])
    response = staff_client.post(path, fields)
    assert not User.objects.filter(username="pat").exists()
    assert "Can add user" in response.text
    User.objects.create_user("pat")
    assert "Added pat" in staff_client.post(path, fields).text
    assert "Added sam" in create_staff("full", ["add_player", "add_user"]).post(path, fields | {"username": "sam"}).text


@pytest.mark.parametrize("through_group", [False, True])
def test_invitation_by_staff_is_valid_only_while_they_have_add_player(create_staff, game, through_group):
    staff_client = create_staff("admin", [] if through_group else ["add_player"])
    if through_group:
        staff_client.user.groups.add(create_group("hosts", "add_player"))
    invitation_url = staff_client.post(build_add_url("accounts/player", game), {"realm": "a"}).context["invitation_url"]
    assert staff_client.client.get(invitation_url).status_code == 200
    staff_client.user.user_permissions.clear()
    staff_client.user.groups.clear()
    body = {"code": invitation_url.split("/")[-2], "username": "pat", "password": PASSWORD}
    ApiClient().post("invitations/join/", body, status=404)


def test_drafting_requires_permission_to_view_the_rules(create_staff):
    staff_client = create_staff("admin", ["add_rulesetversion", "view_battle", "view_unit"])
    assert staff_client.get("rules/draft/").status_code == 403
    for path in ("versions/go-back/", "values/terrains/add/", "values/terrains.hills/remove/", "draft/try/"):
        assert staff_client.client.post(staff_client.build_url(f"rules/{path}")).status_code == 403


def test_battle_report_shows_current_caps_only_with_unit_or_realm_permission(
    create_test_game, create_staff, play_next_turn
):
    game = create_test_game(make_border_world(), "plain")
    play_next_turn(game)
    path, historical_count = build_object_url(game.battles.get(region="keep")), 2  # The stance, in two tables.
    for username, codenames, expected_count in (
        ("one", [], 0),
        ("two", ["view_unit"], 1),
        ("three", ["change_realm"], 1),
    ):
        assert (
            create_staff(username, ["view_battle", *codenames]).get(path).text.count("<td>murderous</td>")
            == historical_count + expected_count
        )
