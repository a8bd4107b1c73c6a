"""One-time sign-in links for the admin."""

from datetime import timedelta

import pytest
from django.contrib.auth.models import User
from django.test import Client
from django.utils import timezone

from accounts.admin.sign_in import create_admin_sign_in_path
from accounts.models import AdminLink

pytestmark = pytest.mark.django_db


def is_signed_in(client):
    return client.get("/admin/").status_code == 200


def test_link_is_not_consumed_by_get_and_signs_in_once(client):
    path = create_admin_sign_in_path()
    assert (client.head(path).status_code, client.get(path).status_code, is_signed_in(client)) == (200, 200, False)
    assert Client(enforce_csrf_checks=True).post(path).status_code == 403
    client.post(path)
    assert is_signed_in(client)
    second_client = Client()
    assert (second_client.post(path).status_code, is_signed_in(second_client)) == (410, False)
    assert not User.objects.get().has_usable_password()


@pytest.mark.parametrize("invalidated_field", ["expires", "is_active", "is_staff"])
def test_link_is_invalid_once_expired_or_its_user_is_inactive_or_not_staff(client, invalidated_field):
    path = create_admin_sign_in_path()
    assert AdminLink.objects.get().expires <= timezone.now() + timedelta(minutes=15)
    assert path.split("/")[-2] not in str(AdminLink.objects.values().get())
    if invalidated_field == "expires":
        AdminLink.objects.update(expires=timezone.now())
    else:
        User.objects.update(**{invalidated_field: False})
    assert (client.post(path).status_code, is_signed_in(client)) == (410, False)


def test_player_named_admin_is_not_promoted_and_only_one_superuser_is_created():
    User.objects.create(username="admin")
    create_admin_sign_in_path()
    create_admin_sign_in_path()
    assert [*User.objects.order_by("pk").values_list("username", "is_staff")] == [("admin", False), ("admin-2", True)]
