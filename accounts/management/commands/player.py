"""`realmwar player`: makes a user a realm's ruler, and prints a new API token."""

from argparse import ArgumentParser
from typing import Any

from accounts.actions.users import add_ruler_with_token
from cli.arguments import add_json_option
from cli.commands import COMMAND_SUMMARIES
from cli.terminal import print_json, print_line
from common.management.base import DatabaseCommand
from realms.queries.games import get_game_by_key, get_realm_by_key


class Command(DatabaseCommand):
    help = COMMAND_SUMMARIES["player"]

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_parser = parser.add_subparsers(required=True).add_parser("add", help="make a user a realm's ruler")
        add_parser.add_argument("game_key", metavar="GAME")
        add_parser.add_argument("realm_key", metavar="REALM")
        add_parser.add_argument("username", metavar="USERNAME")
        add_parser.add_argument(
            "--existing",
            dest="allow_existing",
            action="store_true",
            help="even if that name is a master's, or was taken by invitation",
        )
        add_json_option(add_parser)

    def handle(
        self, *, game_key: str, realm_key: str, username: str, allow_existing: bool, json: bool, **options: Any
    ) -> None:
        realm = get_realm_by_key(get_game_by_key(game_key), realm_key)
        player, token = add_ruler_with_token(realm, username, allow_existing=allow_existing)
        if json:
            print_json({"token": token, "game": realm.game.key, "realm": realm.key, "username": player.user.username})
        else:
            other_rulers = realm.players.filter(captain="").exclude(pk=player.pk)
            if usernames := ", ".join(sorted(other_rulers.values_list("user__username", flat=True))):
                print_line(
                    f"Note: {realm} is also ruled by {usernames}. "
                    "A game master can remove players in the admin or the API."
                )
            print_line(f"{player.user.username} rules {realm} in {realm.game.key}. This token is shown only once:")
            print_line(token)
