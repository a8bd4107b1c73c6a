"""The demo game and its accounts, for `realmwar serve --demo`."""

from django.contrib.auth.models import User
from django.db import transaction

from accounts.actions.sign_in import create_sign_in_link
from accounts.actions.users import add_game_master, add_player, get_or_create_user
from accounts.api.users import build_console_sign_in_path
from realms.models import Game, Realm
from realmwar.core.text import make_unique_name
from realmwar.formats.shipped import DEMO_WORLD_PATH
from realmwar.formats.world_files.reader import read_world
from turns.actions.games import create_game
from turns.management.turn_runner import run_turn_and_wait

DEMO_GAME_KEY = "console-demo"
DEMO_TURN_COUNT = 3
DEMO_AUTHOR = "serve --demo"


def create_demo_links() -> dict[str, str]:
    """Return the URL paths of new one-time sign-in links, by role label. The first call creates the demo game."""
    game = _find_demo_game() or _create_demo_game()
    while game.resolved_turn < DEMO_TURN_COUNT and not game.players.exists():
        run_turn_and_wait(game, in_process=True)
        game.refresh_from_db()
    realm = _select_player_realm(game)
    return {
        f"Ruler of {realm}": _create_sign_in_path(_get_or_create_ruler(realm)),
        "Game master": _create_sign_in_path(_get_or_create_master(game)),
    }


def _find_demo_game() -> Game | None:
    """Match the ruleset's author too: a real game may use the same key, and demo links must not give access to it."""
    return Game.objects.filter(key__startswith=DEMO_GAME_KEY, rulesets__number=1, rulesets__author=DEMO_AUTHOR).first()


def _create_demo_game() -> Game:
    key = make_unique_name(
        DEMO_GAME_KEY, Game.objects.filter(key__startswith=DEMO_GAME_KEY).values_list("key", flat=True)
    )
    return create_game(key, read_world(DEMO_WORLD_PATH), actor=DEMO_AUTHOR)


def _select_player_realm(game: Game) -> Realm:
    """Return the first realm that has a ruler, or else the realm that can view the most battles."""
    if player := game.players.filter(captain="").order_by("pk").first():
        return player.realm
    return max(game.realms.order_by("pk"), key=lambda realm: game.battles.filter(witnesses__realm=realm).count())


@transaction.atomic
def _get_or_create_ruler(realm: Realm) -> User:
    player = realm.players.filter(captain="").order_by("pk").first()
    return (player or add_player(realm, _create_unique_user("demo-player"))).user


@transaction.atomic
def _get_or_create_master(game: Game) -> User:
    user = User.objects.filter(game_master_roles__game=game).order_by(
        "game_master_roles__pk"
    ).first() or _create_unique_user("demo-master")
    add_game_master(user, game)
    return user


def _create_unique_user(base_name: str) -> User:
    return get_or_create_user(
        make_unique_name(
            base_name, User.objects.filter(username__startswith=base_name).values_list("username", flat=True)
        )
    )


def _create_sign_in_path(user: User) -> str:
    return build_console_sign_in_path(create_sign_in_link(user)[1])
