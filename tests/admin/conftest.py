import pytest
from django.contrib.auth.models import Permission, User
from django.test import Client

from tests.admin.support import make_border_world
from tests.support.admin import extract_draft_fingerprint


class StaffClient:
    """A test client that is signed in as `user`. A relative path is resolved against the admin URL of `game`."""

    def __init__(self, user, game, capture_on_commit):
        self.user, self.game, self.capture_on_commit, self.client = user, game, capture_on_commit, Client()
        self.client.force_login(user, "django.contrib.auth.backends.ModelBackend")

    def build_url(self, path):
        return path if path.startswith("/") else f"/admin/realms/game/{self.game.pk}/{path}"

    def get(self, path):
        return self.client.get(self.build_url(path), follow=True)

    def post(self, path, fields=None):
        """Post `fields`, run the queued tasks, refresh `game`, and follow a redirect."""
        with self.capture_on_commit(execute=True):
            response = self.client.post(self.build_url(path), fields)
        self.game.refresh_from_db()
        return self.get(response.url) if response.status_code == 302 else response

    def publish_rules(self, note=""):
        fingerprint = extract_draft_fingerprint(self.get("rules/draft/").text)
        return self.post("rules/draft/publish/", {"seal": fingerprint, "note": note})


@pytest.fixture
def game(create_test_game):
    return create_test_game(make_border_world())


@pytest.fixture
def create_staff(game, django_capture_on_commit_callbacks):
    """A factory of `StaffClient`s. The user has the permissions `codenames`, or is a superuser if that is None."""

    def create_client(username, codenames=None, game=game):
        user = User.objects.create(username=username, is_staff=True, is_superuser=codenames is None)
        user.user_permissions.set(Permission.objects.filter(codename__in=codenames or ()))
        return StaffClient(user, game, django_capture_on_commit_callbacks)

    return create_client


@pytest.fixture
def admin(create_staff):
    return create_staff("ann")


@pytest.fixture
def other_admin(create_staff):
    return create_staff("bob")
