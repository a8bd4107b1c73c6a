"""`realmwar prune`: deletes the history of a game's earlier turns."""

from argparse import ArgumentParser
from typing import Any

from cli.arguments import add_json_option, parse_positive_integer
from cli.commands import COMMAND_SUMMARIES
from cli.terminal import print_json, print_line, print_table
from common.management.base import DatabaseCommand
from realms.queries.games import get_game_by_key
from realmwar.core.text import format_count
from turns.actions.pruning import count_prunable_rows, prune_history


class Command(DatabaseCommand):
    help = COMMAND_SUMMARIES["prune"]

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.epilog = "Earlier turns lose their battles, reports, orders and events, and cannot be rolled back to."
        parser.add_argument("game_key", metavar="GAME")
        parser.add_argument(
            "--keep", type=parse_positive_integer, required=True, metavar="N", help="keep the last N turns"
        )
        parser.add_argument("--dry-run", action="store_true", help="only count what would go")
        add_json_option(parser)

    def handle(self, *, game_key: str, keep: int, dry_run: bool, json: bool, **options: Any) -> None:
        game = get_game_by_key(game_key)
        row_counts = (count_prunable_rows if dry_run else prune_history)(game, keep)
        if json:
            print_json({"game": game.key, "dry_run": dry_run, "rows": dict(row_counts)})
        elif row_counts:
            print_table(("Would delete" if dry_run else "Deleted", ">Rows"), row_counts.items())
        else:
            print_line(f"{game.key} has no history from before its last {format_count(keep, 'turn')}.")
