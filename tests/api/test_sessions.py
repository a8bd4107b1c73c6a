"""A password change ends sessions, and a correct password resets the failure count."""

from datetime import timedelta
from importlib import import_module
from types import SimpleNamespace

import pytest
from axes.models import AccessAttempt
from django.contrib.auth.hashers import make_password
from django.contrib.auth.models import User
from django.core.management import call_command
from django.db import connection
from django.test import Client
from knox.models import AuthToken

from accounts.actions.users import create_token
from accounts.admin.sign_in import create_admin_sign_in_path
from accounts.api import authentication
from accounts.models import SessionToken
from tests.api.scenario import GAME_PATH, make_scenario_world
from tests.support.api import ApiClient, create_master_client

OLD_PASSWORD, NEW_PASSWORD = "seven silver swans", "nine golden geese"
CREDENTIALS = {"username": "ann", "password": OLD_PASSWORD}
WRONG_CREDENTIALS = CREDENTIALS | {"password": "wrong"}


@pytest.fixture
def user(db, settings):
    settings.RATES_PER_MINUTE = settings.RATES_PER_MINUTE | {"sign_in": 0}
    return User.objects.create_user(**CREDENTIALS, is_staff=True)


def sign_in(credentials=CREDENTIALS):
    return ApiClient(ApiClient().post("sign-in/", credentials)["token"])


def create_admin_client(user):
    client = Client()
    client.force_login(user, "django.contrib.auth.backends.ModelBackend")
    return client


def change_through_api(user, monkeypatch):
    sign_in().put("me/password/", {"old_password": OLD_PASSWORD, "password": NEW_PASSWORD})


def change_through_own_admin_page(user, monkeypatch):
    fields = {"old_password": OLD_PASSWORD, "new_password1": NEW_PASSWORD, "new_password2": NEW_PASSWORD}
    assert create_admin_client(user).post("/admin/password_change/", fields).status_code == 302


def post_as_superuser(user, fields):
    client = create_admin_client(User.objects.create_superuser("root"))
    assert client.post(f"/admin/auth/user/{user.pk}/password/", fields).status_code == 302


def change_as_superuser(user, monkeypatch):
    post_as_superuser(user, {"usable_password": "true", "password1": NEW_PASSWORD, "password2": NEW_PASSWORD})


def disable_as_superuser(user, monkeypatch):
    post_as_superuser(user, {"usable_password": "false", "unset-password": "1"})


def change_through_command(user, monkeypatch):
    monkeypatch.setattr("getpass.getpass", lambda prompt: NEW_PASSWORD)
    call_command("changepassword", user.username)


@pytest.mark.parametrize(
    "change_password",
    [
        change_through_api,
        change_through_own_admin_page,
        change_as_superuser,
        disable_as_superuser,
        change_through_command,
    ],
)
def test_password_change_revokes_sessions_and_links_but_not_program_tokens(user, monkeypatch, change_password):
    password_session, admin_client, admin_link = sign_in(), create_admin_client(user), create_admin_sign_in_path(user)
    used_code, unused_code = (password_session.post("sign-in-links/")["code"] for _ in range(2))
    link_session = ApiClient(ApiClient().post("sign-in/link/", {"code": used_code})["token"])
    program_tokens = [
        create_token(user)[1],
        *(password_session.post("tokens/", body)["token"] for body in ({}, {"days": 30})),
    ]
    User.objects.create_user("bob", password=OLD_PASSWORD)
    other_user_session = sign_in(CREDENTIALS | {"username": "bob"})

    change_password(user, monkeypatch)

    password_session.get("me/", status=401)
    link_session.get("me/", status=401)
    ApiClient().post("sign-in/link/", {"code": unused_code}, status=404)
    assert Client().post(admin_link).status_code == 410
    assert admin_client.get("/admin/").status_code == 302
    assert [ApiClient(token).get("me/")["username"] for token in program_tokens] == ["ann"] * 3
    assert other_user_session.get("me/")["username"] == "bob"


def test_session_that_changes_the_password_lasts_until_another_changes_it(user):
    session = sign_in()
    session.put("me/password/", {"old_password": OLD_PASSWORD, "password": NEW_PASSWORD})
    assert session.get("me/")["username"] == "ann"
    other_session = sign_in(CREDENTIALS | {"password": NEW_PASSWORD})
    other_session.put("me/password/", {"old_password": NEW_PASSWORD, "password": OLD_PASSWORD})
    session.get("me/", status=401)


def test_token_from_joining_is_a_session(create_test_game):
    code = create_master_client(create_test_game(make_scenario_world())).post(
        f"{GAME_PATH}invitations/", {"realm": "aldor"}
    )["code"]
    session = ApiClient(ApiClient().post("invitations/join/", CREDENTIALS | {"code": code})["token"])
    change_through_api(None, None)
    session.get("me/", status=401)


def test_rejected_change_profile_edit_and_hash_upgrade_revoke_nothing(user, settings):
    session = sign_in()
    sign_in().put("me/password/", {"old_password": OLD_PASSWORD, "password": "1"}, status=400)
    user.email = "ann@example.com"
    user.save()
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.ScryptPasswordHasher", *settings.PASSWORD_HASHERS]
    sign_in()
    assert User.objects.get().password.startswith("scrypt$")
    assert session.get("me/")["username"] == "ann"


def test_sign_in_fails_if_the_password_changes_during_verification(user, monkeypatch):
    authenticate = authentication.authenticate

    def authenticate_then_change(request, **credentials):
        authenticated_user = authenticate(request, **credentials)
        User.objects.update(password=make_password(NEW_PASSWORD))
        return authenticated_user

    monkeypatch.setattr(authentication, "authenticate", authenticate_then_change)
    ApiClient().post("sign-in/", CREDENTIALS, status=401)


def test_migration_marks_existing_30_day_tokens_as_sessions(user):
    tokens = [create_token(user, lifetime)[1] for lifetime in (timedelta(days=30), timedelta(days=29), None)]
    migration = import_module("rulesets.migrations.0003_mark_session_tokens")
    models = {("web", "SessionToken"): SessionToken, ("knox", "AuthToken"): AuthToken}
    migration_apps = SimpleNamespace(get_model=lambda *label: models[label])
    migration.mark_session_tokens(migration_apps, SimpleNamespace(connection=connection))
    change_through_api(None, None)
    assert [ApiClient(token).send_request("GET", "me/").status_code for token in tokens] == [401, 200, 200]


def test_correct_password_resets_the_failure_count_of_that_username_only(user):
    ApiClient().post("sign-in/", WRONG_CREDENTIALS | {"username": "bob"}, status=401)
    for _ in range(2):
        assert [ApiClient().send_request("POST", "sign-in/", WRONG_CREDENTIALS).status_code for _ in range(9)] == [
            401
        ] * 9
        sign_in()
    assert list(AccessAttempt.objects.values_list("username", flat=True)) == ["bob"]


def test_join_page_stores_no_invitation_code_and_resets_the_failure_count(user, create_test_game, client):
    invitation = create_master_client(create_test_game(make_scenario_world())).post(
        f"{GAME_PATH}invitations/", {"realm": "aldor"}
    )
    assert client.post(invitation["url"], WRONG_CREDENTIALS).status_code == 400
    assert invitation["code"] not in str(AccessAttempt.objects.values().get())
    assert client.post(invitation["url"], CREDENTIALS).status_code == 302
    assert not AccessAttempt.objects.exists()
