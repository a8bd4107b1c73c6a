"""The admins of players and game masters."""

from functools import partial
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.contrib.auth.models import User
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.urls import reverse

from accounts.actions.sign_in import INVITATION_LIFETIME_DAYS, create_invitation
from accounts.actions.users import add_player, get_or_create_user, remove_player
from accounts.models import GameMaster, Player
from common.admin.pages import (
    get_actor_name,
    get_request_user,
    redirect_if_permitted,
    render_admin_page,
    require_permissions,
)
from realms.admin.changelists import GameFilter, GameScopedAdmin, RealmFilter, build_changelist_url, get_selected_game
from realms.admin.pages import handle_form_page, render_game_selection
from realms.admin.suggestions import build_suggestions_url
from realms.models import Game, Realm
from realms.queries.games import get_realm_by_key
from realmwar.core.errors import ForbiddenError, format_value


class NewPlayerForm(forms.Form):
    realm = forms.CharField(help_text="Its key.")
    username = forms.CharField(required=False, help_text="Leave it empty to get an invitation link to pass on.")
    captain = forms.CharField(required=False, help_text="Empty for a ruler. A captain commands the units of that name.")

    def __init__(self, game: Game, *args: Any) -> None:
        super().__init__(*args)
        suggestions_url = build_suggestions_url(game, Realm)
        self.fields["realm"].widget.attrs |= {"data-suggestions": suggestions_url, "autocomplete": "off"}


@admin.register(Player)
class PlayerAdmin(GameScopedAdmin):
    list_display = ["user", "realm", "get_role"]
    list_select_related = ["user", "realm"]
    list_filter = [GameFilter, RealmFilter]
    search_fields = ["user__username"]

    @admin.display(description="role")
    def get_role(self, player: Player) -> str:
        return f"captain {player.captain}" if player.captain else "ruler"

    def has_change_permission(self, request: HttpRequest, obj: Player | None = None) -> bool:
        return False

    def add_view(self, request: HttpRequest, *_: Any, **__: Any) -> HttpResponse:
        require_permissions(request, "accounts.add_player")
        if (game := get_selected_game(request)) is None:
            return render_game_selection(request, "New player")
        form_class, on_valid = partial(NewPlayerForm, game), partial(_add_or_invite_player, request, game)
        return handle_form_page(request, "New player", form_class, on_valid, "Add", game)

    def delete_model(self, request: HttpRequest, obj: Player) -> None:
        remove_player(obj, get_actor_name(request))


def _add_or_invite_player(request: HttpRequest, game: Game, realm: str, username: str, captain: str) -> HttpResponse:
    """Make `username` a player of the realm whose key is `realm`, or show an invitation link if it is empty."""
    target_realm = get_realm_by_key(game, realm)
    if not username:
        _, code = create_invitation(target_realm, get_actor_name(request), captain)
        return render_admin_page(
            request,
            "accounts/admin/invitation.html",
            f"Invitation to {target_realm}",
            game=game,
            invitation_url=request.build_absolute_uri(reverse("join", args=[code])),
            lifetime_days=INVITATION_LIFETIME_DAYS,
        )
    is_new_account = not User.objects.filter(username=User.normalize_username(username)).exists()
    if is_new_account and not get_request_user(request).has_perm("auth.add_user"):
        raise ForbiddenError(
            f"there is no account {format_value(username)}, and creating one requires the permission “Can add user”; "
            "leave the username empty to get an invitation link"
        )
    with transaction.atomic():
        player = add_player(target_realm, get_or_create_user(username), captain, get_actor_name(request))
    messages.success(request, f"Added {player}.")
    return redirect_if_permitted(request, "accounts.view_player", build_changelist_url(Player, game.pk))


class GameMasterForm(forms.ModelForm[GameMaster]):
    """A `GameMaster` without a game may create games, so an empty `game` must be confirmed by `may_create_games`."""

    editor: User
    may_create_games = forms.BooleanField(required=False, help_text="Instead of a game: create games and master those.")

    class Meta:
        model = GameMaster
        fields = ["user", "game"]
        help_texts = {"game": "Its master sees and changes everything in it, through the API and the console."}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial["may_create_games"] = self.instance.pk is not None and self.instance.game_id is None

    def clean(self) -> dict[str, Any]:
        super().clean()
        values = self.cleaned_data
        if "game" in values and (values["game"] is None) != values["may_create_games"]:
            self.add_error("game", "Either select a game or tick “May create games”.")
        if values["may_create_games"] and not self.editor.has_perm("realms.add_game"):
            self.add_error("may_create_games", "Granting this requires the permission “Can add game”.")
        if values.get("user") == self.editor and self.has_changed() and not self.editor.is_superuser:
            self.add_error("user", "Only a superuser can make their own account a game master.")
        return values


@admin.register(GameMaster)
class GameMasterAdmin(GameScopedAdmin):
    form = GameMasterForm
    list_display = ["user"]
    list_select_related = ["user"]
    autocomplete_fields = ["user", "game"]
    search_fields = ["user__username"]

    def get_form(self, request: HttpRequest, obj: GameMaster | None = None, change: bool = False, **kwargs: Any) -> Any:
        form_class: Any = super().get_form(request, obj, change, **kwargs)  # A new subclass for each call.
        form_class.editor = get_request_user(request)
        return form_class

    def get_fields(self, request: HttpRequest, obj: GameMaster | None = None) -> Any:
        is_read_only = obj is not None and not self.has_change_permission(request, obj)
        return ["user", "game"] if is_read_only else ["user", "game", "may_create_games"]

    def get_autocomplete_fields(self, request: HttpRequest) -> list[str]:
        """Autocompletion requires the view permission of the related model; a select box does not."""
        permissions = {"user": "auth.view_user", "game": "realms.view_game"}
        return [name for name in self.autocomplete_fields if get_request_user(request).has_perm(permissions[name])]

    def get_changeform_initial_data(self, request: HttpRequest) -> dict[str, Any]:
        return {"game": get_selected_game(request), **super().get_changeform_initial_data(request)}
