"""`realmwar master`: makes a user a game master, and prints a new API token."""

from argparse import ArgumentParser
from typing import Any

from accounts.actions.users import add_game_master_with_token
from cli.arguments import add_json_option
from cli.commands import COMMAND_SUMMARIES
from cli.terminal import print_json, print_line
from common.management.base import DatabaseCommand
from realms.queries.games import get_game_by_key


class Command(DatabaseCommand):
    help = COMMAND_SUMMARIES["master"]

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_parser = parser.add_subparsers(required=True).add_parser("add", help="make a user a game master")
        add_parser.add_argument("username", metavar="USERNAME")
        add_parser.add_argument(
            "--game", dest="game_key", metavar="GAME", help="the game to master; without it, the user may create games"
        )
        add_parser.add_argument(
            "--existing",
            dest="allow_existing",
            action="store_true",
            help="even if somebody took that name by invitation",
        )
        add_json_option(add_parser)

    def handle(self, *, username: str, game_key: str | None, allow_existing: bool, json: bool, **options: Any) -> None:
        game = None if game_key is None else get_game_by_key(game_key)
        user, token = add_game_master_with_token(game, username, allow_existing=allow_existing)
        if json:
            print_json({"token": token, "game": game and game.key, "username": user.username})
        else:
            role_description = f"is a game master of {game.key}" if game else "may create games, and masters those"
            if played_game_keys := ", ".join(user.players.values_list("game__key", flat=True)):
                print_line(f"Note: this account already plays in {played_game_keys}.")
            print_line(f"{user.username} {role_description}. This token is shown only once:\n{token}")
