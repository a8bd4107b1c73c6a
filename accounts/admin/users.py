"""Users, groups and API tokens. Staff can neither grant nor take over privileges that they do not have."""

from typing import Any

from django.contrib import admin
from django.contrib.auth.admin import GroupAdmin, UserAdmin
from django.contrib.auth.models import Group, User
from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern, path
from django.utils.decorators import method_decorator
from django.views.decorators.debug import sensitive_post_parameters
from knox.admin import AuthTokenAdmin
from knox.models import AuthToken

from accounts.admin.privileges import get_grantable_permissions, get_manageable_groups, get_manageable_users
from accounts.admin.sign_in import handle_admin_sign_in
from common.admin.pages import get_request_user

admin.site.unregister([User, Group, AuthToken])


class PrivilegeLimitedAdmin(admin.ModelAdmin[Any]):
    """Limits changes and deletions to manageable objects, and form choices to the editor's own privileges."""

    def is_manageable(self, editor: User, instance: Any) -> bool:
        raise NotImplementedError

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return super().has_change_permission(request) and (
            obj is None or self.is_manageable(get_request_user(request), obj)
        )

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return super().has_delete_permission(request) and (
            obj is None or self.is_manageable(get_request_user(request), obj)
        )

    def get_form(self, request: HttpRequest, obj: Any = None, change: bool = False, **kwargs: Any) -> Any:
        form_class: Any = super().get_form(request, obj, change=change, **kwargs)
        choice_queries = {
            "user": get_manageable_users,
            "groups": get_manageable_groups,
            "permissions": get_grantable_permissions,
            "user_permissions": get_grantable_permissions,
        }
        for field_name in choice_queries.keys() & form_class.base_fields.keys():
            form_class.base_fields[field_name].queryset = choice_queries[field_name](get_request_user(request))
        return form_class


@admin.register(User)
class LimitedUserAdmin(PrivilegeLimitedAdmin, UserAdmin[User]):
    def is_manageable(self, editor: User, instance: User) -> bool:
        return get_manageable_users(editor).filter(pk=instance.pk).exists()

    def get_readonly_fields(self, request: HttpRequest, obj: User | None = None) -> list[str]:
        return [] if get_request_user(request).is_superuser else ["is_superuser"]

    def get_urls(self) -> list[URLPattern]:
        return [path("sign-in/<str:token>/", handle_admin_sign_in, name="sign_in"), *super().get_urls()]

    @method_decorator(sensitive_post_parameters())
    def add_view(self, request: HttpRequest, form_url: str = "", extra_context: Any = None) -> HttpResponse:
        """Require only `add_user`. `UserAdmin` also requires `change_user`, although this form grants no privileges."""
        if self.has_change_permission(request):
            return super().add_view(request, form_url, extra_context)
        return admin.ModelAdmin.add_view(self, request, form_url, extra_context)

    def response_add(self, request: HttpRequest, obj: User, post_url_continue: str | None = None) -> HttpResponse:
        """Redirect to the new user's page only if the editor may view it. `UserAdmin` always does."""
        if self.has_view_permission(request):
            return super().response_add(request, obj, post_url_continue)
        return admin.ModelAdmin.response_add(self, request, obj, post_url_continue)


@admin.register(Group)
class LimitedGroupAdmin(PrivilegeLimitedAdmin, GroupAdmin):
    def is_manageable(self, editor: User, instance: Group) -> bool:
        return get_manageable_groups(editor).filter(pk=instance.pk).exists()


@admin.register(AuthToken)
class LimitedTokenAdmin(PrivilegeLimitedAdmin, AuthTokenAdmin):  # type: ignore[misc]
    def is_manageable(self, editor: User, instance: AuthToken) -> bool:
        return get_manageable_users(editor).filter(pk=instance.user_id).exists()

    def get_readonly_fields(self, request: HttpRequest, obj: AuthToken | None = None) -> list[str]:
        return ["digest", "token_key", "user"] if obj else []
