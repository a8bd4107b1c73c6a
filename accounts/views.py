"""The page that an invitation's link opens."""

from typing import Any

from django import forms
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from rest_framework.exceptions import Throttled

from accounts.actions.sign_in import accept_invitation, build_user_with_password, create_sign_in_link
from accounts.api.authentication import authenticate_password
from accounts.api.users import build_console_sign_in_path
from accounts.queries import get_invitation_by_code
from common.api.throttling import SignInThrottle
from realmwar.core.errors import NotFoundError, RequestError, ValidationError

CONTENT_SECURITY_POLICY = "default-src 'none'; style-src 'self'; form-action 'self'; frame-ancestors 'none'"


class JoinForm(forms.Form):
    username = forms.CharField(max_length=150, widget=forms.TextInput({"autocomplete": "username", "autofocus": True}))
    password = forms.CharField(
        max_length=1000, strip=False, widget=forms.PasswordInput({"autocomplete": "new-password"})
    )


@never_cache
def handle_join_page(request: HttpRequest, code: str) -> HttpResponse:
    """Accept the invitation `code` on POST. GET does not redeem it, because mail and chat clients prefetch links."""
    try:
        invitation = get_invitation_by_code(code)
    except NotFoundError:
        return _render_join_page(request, 404)
    form = JoinForm(request.POST if request.method == "POST" else None, label_suffix="")
    try:
        if form.is_valid():
            _, sign_in_code = create_sign_in_link(_accept_with_credentials(request, code, **form.cleaned_data))
            return redirect(build_console_sign_in_path(sign_in_code))
    except ValidationError as error:
        form.add_error(None, forms.ValidationError([issue.message for issue in error.issues]))
    except (RequestError, Throttled) as error:
        form.add_error(None, str(error))
    return _render_join_page(request, 400 if form.errors else 200, invitation=invitation, form=form)


def _accept_with_credentials(request: HttpRequest, code: str, username: str, password: str) -> User:
    SignInThrottle().allow_request(request, None)
    if not User.objects.filter(username=User.normalize_username(username)).exists():
        user = build_user_with_password(username, password)
    elif existing_user := authenticate_password(request, User.normalize_username(username), password):
        user = existing_user
    else:
        raise ValidationError("That username is taken, and this is not its password.")
    return accept_invitation(code, user).user


def _render_join_page(request: HttpRequest, status: int, **context: Any) -> HttpResponse:
    response = render(request, "join.html", context, status=status)
    response["Content-Security-Policy"] = CONTENT_SECURITY_POLICY
    return response
