"""One-time sign-in links, so that a new installation needs no password."""

import secrets
from datetime import timedelta

from django.contrib.auth import login
from django.contrib.auth.models import User
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_protect

from accounts.models import AdminLink
from accounts.queries import hash_secret_code
from common.admin.pages import render_admin_page
from realmwar.core.text import make_unique_name

LINK_LIFETIME_MINUTES = 15


def create_admin_sign_in_path(user: User | None = None) -> str:
    """Create a sign-in link for the staff account `user` and return its URL path.

    `user` defaults to the first active superuser, which is created if there is none.
    """
    token, now = secrets.token_urlsafe(32), timezone.now()
    with transaction.atomic():
        AdminLink.objects.filter(expires__lte=now).delete()
        expires = now + timedelta(minutes=LINK_LIFETIME_MINUTES)
        AdminLink.objects.create(
            user=user or _get_or_create_superuser(), digest=hash_secret_code(token), expires=expires
        )
    return reverse("admin:sign_in", args=[token])


def _get_or_create_superuser() -> User:
    if user := User.objects.filter(is_superuser=True, is_staff=True, is_active=True).order_by("pk").first():
        return user
    # A player may already be named "admin", and that account must not be promoted.
    existing_usernames = User.objects.filter(username__startswith="admin").values_list("username", flat=True)
    return User.objects.create_superuser(make_unique_name("admin", existing_usernames))


@never_cache
@csrf_protect
def handle_admin_sign_in(request: HttpRequest, token: str) -> HttpResponse:
    """Sign in with `token`. Only a POST consumes it, because terminals, chat clients and browsers prefetch links."""
    links = AdminLink.objects.filter(
        digest=hash_secret_code(token), expires__gt=timezone.now(), user__is_active=True, user__is_staff=True
    )
    link = links.select_related("user").first()
    if link and request.method != "POST":
        return render_admin_page(request, "accounts/admin/sign_in.html", "Sign in", link=link)
    if link and links.delete()[0]:
        login(request, link.user, "django.contrib.auth.backends.ModelBackend")
        return redirect("admin:index")
    return render_admin_page(
        request, "accounts/admin/sign_in.html", "This link no longer works", 410, lifetime_minutes=LINK_LIFETIME_MINUTES
    )
