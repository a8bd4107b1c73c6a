"""Users, their roles in games, and their tokens."""

from datetime import timedelta

from django.contrib.auth.models import Group, User
from django.core.exceptions import ValidationError as DjangoValidationError
from django.db import transaction
from django.utils import timezone
from knox.models import AuthToken

from accounts.models import GameMaster, Invitation, Player
from realms.actions.events import PendingEvent, record_events
from realms.actions.locking import lock_game
from realms.models import Event, Game, Realm
from realmwar.core.errors import ConflictError, ValidationError, ValidationIssue, format_value
from realmwar.core.schema import validate_name

MAX_TOKENS = 200
SELF_REGISTERED_GROUP = "Joined by invitation"
"""The group of the accounts that were created by accepting an invitation."""
SESSION_LIFETIME = timedelta(days=30)


def add_player(realm: Realm, user: User, captain: str = "", actor: str = "") -> Player:
    """Make `user` a ruler of `realm` or, if `captain` is set, that captain."""
    with lock_game(realm.game_id) as game:
        defaults = {"realm": realm, "captain": (captain := validate_name(captain))}
        player, is_new = Player.objects.get_or_create(game=game, user=user, defaults=defaults)
        if (player.realm, player.captain) != (realm, captain):
            role = "a captain" if player.captain else "a ruler"
            raise ConflictError(f"{user} already plays in this game, as {role} of {player.realm}", "already_playing")
        if is_new:
            _record_player_event(game, player, "player_joined", actor)
            if not captain:
                _order_takeover(game, realm)
                _clear_readiness(game, realm, actor)
        return player


def add_ruler_with_token(realm: Realm, username: str, *, allow_existing: bool = False) -> tuple[Player, str]:
    """Make the user `username` a ruler of `realm`, and return the player and a new token.

    Without `allow_existing`, an admin, a master of the game or a self-registered account is rejected.
    """
    with transaction.atomic():
        user = get_or_create_user(username)
        if not allow_existing:
            if user.is_staff or user.is_superuser or user.game_master_roles.filter(game=realm.game_id).exists():
                _reject_account(user, "is an admin or this game's master, so its token would see through the fog")
            if not user.players.filter(realm=realm, captain="").exists():
                _reject_if_self_registered(user)
        return add_player(realm, user), create_token(user)[1]


def add_game_master_with_token(game: Game | None, username: str, *, allow_existing: bool = False) -> tuple[User, str]:
    """Call `add_game_master` for the user `username`, and return the user and a new token.

    Without `allow_existing`, a self-registered account is rejected.
    """
    with transaction.atomic():
        user = get_or_create_user(username)
        if not allow_existing and not user.game_master_roles.filter(game=game).exists():
            _reject_if_self_registered(user)
        add_game_master(user, game)
        return user, create_token(user)[1]


def mark_self_registered(user: User) -> None:
    user.groups.add(Group.objects.get_or_create(name=SELF_REGISTERED_GROUP)[0])


def _reject_if_self_registered(user: User) -> None:
    """An invited user could register a username in advance, to receive the role that the operator later gives it."""
    if user.groups.filter(name=SELF_REGISTERED_GROUP).exists():
        _reject_account(user, "was made by somebody who joined by invitation")


def _reject_account(user: User, reason: str) -> None:
    hint = "choose another name, or add --existing if you mean that account"
    raise ConflictError(f"the account {format_value(user.username)} {reason}; {hint}", "username_taken")


def remove_player(player: Player, actor: str) -> None:
    """Delete `player`, their invitations and their `FormerPlayer` rows. The realm's treaties and orders are kept."""
    with lock_game(player.game_id) as game:
        _record_player_event(game, player, "player_left", actor)
        Invitation.objects.filter(realm=player.realm_id, author=player.user.username).delete()
        player.user.former_players.filter(realm__game=game).delete()
        player.delete()


def add_game_master(user: User, game: Game | None) -> None:
    """Make `user` a master of `game` or, if `game` is None, allow `user` to create games."""
    GameMaster.objects.get_or_create(user=user, game=game)


def get_or_create_user(username: str) -> User:
    """Return the user `username`. A new user has no usable password."""
    user = build_user(username)
    return User.objects.get_or_create(username=user.username, defaults={"password": user.password})[0]


def build_user(username: str) -> User:
    user = User(username=User.normalize_username(username))
    user.set_unusable_password()
    try:
        user.clean_fields()
    except DjangoValidationError:
        message = f"{format_value(username)} is not a username: use 1 to 150 letters, digits and @.+-_"
        raise ValidationError([ValidationIssue(("username",), message)]) from None
    return user


def create_token(user: User, lifetime: timedelta | None = None) -> tuple[AuthToken, str]:
    """Return the token's row, which stores only a hash, and its secret.

    At `MAX_TOKENS`, the oldest token with an expiry is deleted; if there is none, raise `ConflictError`.
    """
    tokens = AuthToken.objects.filter(user=user)
    tokens.filter(expiry__lt=timezone.now()).delete()
    if tokens.count() >= MAX_TOKENS:
        if (oldest_token := tokens.exclude(expiry=None).order_by("created").first()) is None:
            raise ConflictError(f"{user} has {MAX_TOKENS} tokens, which is the limit; revoke one", "too_many_tokens")
        oldest_token.delete()
    row, token = AuthToken.objects.create(user, lifetime)
    return row, token


def _order_takeover(game: Game, realm: Realm) -> None:
    """If the computer runs `realm` or a `stand_in` order is pending, order that its ruler runs it."""
    pending_orders = realm.campaign_orders.filter(turn__gt=game.resolved_turn, kind="stand_in")
    if game.realms.filter(pk=realm.pk, computer=True).exists() or pending_orders.exists():
        realm.campaign_orders.update_or_create(
            game=game, turn=game.open_turn, kind="stand_in", subject="", defaults={"details": {"computer": False}}
        )


def _clear_readiness(game: Game, realm: Realm, actor: str) -> None:
    """Readiness declared before a ruler joined does not count for that ruler."""
    if game.readiness.filter(realm=realm).delete()[0]:
        record_events(game, [PendingEvent("readiness_changed", {"realm": realm.key, "ready": False})], actor=actor)


def _record_player_event(game: Game, player: Player, kind: str, actor: str) -> None:
    data = {"realm": player.realm.key, "username": player.user.username, "captain": player.captain or None}
    record_events(game, [PendingEvent(kind, data, Event.encode_audience([player.realm_id]))], actor=actor)
