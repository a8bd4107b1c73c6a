"""`realmwar rollback`: undoes a game's latest turns."""

from argparse import ArgumentParser
from typing import Any

from cli.arguments import add_json_option, parse_positive_integer
from cli.commands import COMMAND_SUMMARIES
from cli.terminal import print_json, print_line
from common.management.base import DatabaseCommand
from realms.queries.games import get_game_by_key
from realmwar.core.text import format_count
from turns.actions.rollback import roll_back_game
from turns.queries.schedules import get_schedule_or_default


class Command(DatabaseCommand):
    help = COMMAND_SUMMARIES["rollback"]

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("game_key", metavar="GAME")
        parser.add_argument(
            "--to",
            dest="to_turn",
            type=parse_positive_integer,
            required=True,
            metavar="T",
            help="the turn to open again, with the orders that it had; it and all later ones are undone",
        )
        parser.add_argument("--reason", default="", help="players read it in the event feed")
        add_json_option(parser)

    def handle(self, *, game_key: str, to_turn: int, reason: str, json: bool, **options: Any) -> None:
        game = get_game_by_key(game_key)
        rollback = roll_back_game(game, to_turn, reason=reason)
        undone_count = rollback.from_turn - rollback.to_turn
        if json:
            print_json(
                {"game": game.key, "rollback": rollback.number, "open_turn": to_turn, "turns_undone": undone_count}
            )
            return
        print_line(
            f"Undid {format_count(undone_count, 'turn')} of {game.key}. Turn {to_turn} is open again, with "
            "the orders that it had."
        )
        print_line(f"Schedule: {get_schedule_or_default(game).format_summary()}.")
