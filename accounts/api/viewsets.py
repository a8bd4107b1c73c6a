"""The base class of the viewsets under `games/{game}/`."""

from contextlib import ExitStack
from functools import cached_property
from typing import Any

from django import db
from django.http import HttpRequest, HttpResponseBase
from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request

from accounts.api.access import REALM_HEADER, GameAccess, get_game_access
from accounts.api.permissions import HasGameRole
from common.api.schemas import TurnGuardedRequest
from common.api.views import BaseViewSet
from common.bulk import read_transaction
from realms.actions.locking import require_open_turn
from realms.actions.storage_quota import enforce_storage_quota


class GameScopedViewSet(BaseViewSet):
    """Provides `access`, reads a GET from one database snapshot, and applies a realm's storage quota to changes."""

    permission_classes = [HasGameRole]

    @cached_property
    def access(self) -> GameAccess:
        return get_game_access(self.user, self.kwargs["game"], self.request.headers.get(REALM_HEADER))

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        try:
            with ExitStack() as self._request_scope:
                return super().dispatch(request, *args, **kwargs)
        except db.Error as error:  # Raised by ending the read transaction on a lost connection.
            return self.finalize_response(self.request, self.handle_exception(error))

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        if request.method in SAFE_METHODS:
            # The game's row and the rows read after it must be consistent, even if a turn is stored meanwhile.
            self._request_scope.enter_context(read_transaction())
        super().initial(request, *args, **kwargs)
        if isinstance(body := self.validated_data.get("body"), TurnGuardedRequest):
            # A late order gets `wrong_turn` rather than errors about the new turn's state. The action repeats this
            # check under the game's lock.
            require_open_turn(self.access.game, body.turn)
        if realm := self.access.realm:
            # This includes a game master who acts for a realm, which is how a front end forwards its players' requests.
            self._request_scope.enter_context(enforce_storage_quota(realm, by_captains=bool(self.access.captain)))
