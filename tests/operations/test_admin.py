"""The admin's schedule, turn and rollback pages."""

import pytest
from django.contrib.auth.models import Permission, User

from turns.actions.sealing import seal_turn
from turns.models import Schedule

AUTH_BACKEND = "django.contrib.auth.backends.ModelBackend"
DAILY_SCHEDULE_FIELDS = {"cron": "0 20 * * *", "time_zone": "Europe/Berlin", "when_ready": "on"}


@pytest.fixture
def superuser_client(client, admin_user):
    client.force_login(admin_user, AUTH_BACKEND)
    return client


def build_rollback_url(game):
    return f"/admin/turns/rollback/add/?_changelist_filters=game__id__exact%3D{game.pk}"


def test_an_admin_sets_pauses_and_resumes_the_schedule(game, superuser_client):
    url = f"/admin/turns/schedule/{game.pk}/change/"
    assert "No deadlines" in superuser_client.get(f"/admin/turns/schedule/?game__id__exact={game.pk}", follow=True).text
    response = superuser_client.post(url, DAILY_SCHEDULE_FIELDS | {"cron": "<b>often</b>"})
    assert (response.status_code, "&lt;b&gt;often" in response.text, Schedule.objects.exists()) == (400, True, False)
    page_text = superuser_client.post(url, DAILY_SCHEDULE_FIELDS, follow=True).text
    assert "next deadline Mon 2031-01-06 20:00:00 CET" in page_text
    assert "Waiting for: a, b" in page_text
    assert "ready; paused." in superuser_client.post(url, {"paused": "yes"}, follow=True).text
    assert "next deadline Tue" in superuser_client.post(url, {"paused": "no"}, follow=True).text
    assert "at 0 20 * * * in Europe/Berlin" in superuser_client.get("/admin/turns/schedule/").text


def test_stopped_turn_shows_its_error_and_can_be_rolled_back(game, superuser_client):
    turn = seal_turn(game)
    game.turns.update(stopped=True, error="KeyError: <pikes>")
    for url in ("/admin/turns/turn/", f"/admin/turns/turn/{turn.pk}/change/"):
        assert "KeyError: &lt;pikes&gt;" in superuser_client.get(url).text
    assert superuser_client.post(build_rollback_url(game), {"to_turn": 2}).status_code == 409
    assert "Turn 1 is open again" in superuser_client.post(build_rollback_url(game), {"to_turn": 1}, follow=True).text
    assert "undone by rollback 1" in superuser_client.get("/admin/turns/turn/").text
    assert superuser_client.get(f"/admin/turns/rollback/{game.rollbacks.get().pk}/change/").status_code == 200


def test_view_permissions_allow_no_schedule_change_or_rollback(game, client):
    viewer = User.objects.create(username="looker", is_staff=True)
    viewer.user_permissions.set(Permission.objects.filter(codename__startswith="view_"))
    client.force_login(viewer, AUTH_BACKEND)
    seal_turn(game)
    assert client.post(f"/admin/turns/schedule/{game.pk}/change/", {"paused": "yes"}).status_code == 403
    assert client.post(build_rollback_url(game), {"to_turn": 1}).status_code == 403
