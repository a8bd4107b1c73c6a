"""`realmwar game`: creates, lists and exports games, and prints their battle reports."""

from argparse import ArgumentParser
from collections.abc import Callable
from pathlib import Path
from typing import Any

from cli.arguments import add_json_option, add_seed_option, add_world_argument, parse_positive_integer
from cli.commands import COMMAND_SUMMARIES
from cli.terminal import print_json, print_line, print_table
from cli.world_argument import read_world_argument
from common.bulk import read_transaction
from common.management.base import DatabaseCommand
from realms.models import Game
from realms.queries.games import get_game_by_key
from realmwar.core.errors import NotFoundError
from realmwar.core.text import format_count
from realmwar.formats.world_files.writer import format_world_yaml, iter_json_lines
from turns.actions.games import create_game
from turns.management.turn_summary import format_world_size, print_turn_summary
from turns.queries.export import export_game
from turns.queries.pruning import require_unpruned_turn


class Command(DatabaseCommand):
    help = COMMAND_SUMMARIES["game"]

    def add_arguments(self, parser: ArgumentParser) -> None:
        subparsers = parser.add_subparsers(required=True)

        def add_subcommand(name: str, summary: str, action: Callable[..., None]) -> ArgumentParser:
            subparser = subparsers.add_parser(name, help=summary, description=summary)
            subparser.set_defaults(action=action)
            add_json_option(subparser)
            return subparser

        create_parser = add_subcommand("create", "load a world file as a new game", _handle_create)
        add_world_argument(create_parser)
        create_parser.add_argument("--key", dest="game_key", required=True, metavar="GAME", help="the new game's key")
        add_seed_option(create_parser, default=None)
        add_subcommand("list", "list the games", _handle_list)
        export_parser = add_subcommand("export", "print a game's present state as a world file", _handle_export)
        export_parser.add_argument("game_key", metavar="GAME")
        export_parser.add_argument("--yaml", action="store_true", help="print YAML, not JSON")
        battles_parser = add_subcommand("battles", "show a turn's battle reports, with nothing hidden", _handle_battles)
        battles_parser.add_argument("game_key", metavar="GAME")
        battles_parser.add_argument("--turn", type=parse_positive_integer, metavar="T", help="default: the last")
        battles_parser.add_argument(
            "--full", action="store_true", help="also show each unit and each battle's timeline"
        )

    def handle(self, *, action: Callable[..., None], **options: Any) -> None:
        action(**options)


def _handle_create(*, world: Path, game_key: str, seed: int | None, json: bool, **options: Any) -> None:
    initial_world = read_world_argument(world)
    game = create_game(game_key, initial_world, seed)
    if json:
        row_counts = {name: len(getattr(initial_world, name)) for name in ("realms", "regions", "units")}
        print_json({"game": game.key} | row_counts)
    else:
        print_line(f"Created {game.key}: {format_world_size(initial_world)}. To play a turn: realmwar turn {game.key}")


def _handle_list(*, json: bool, **options: Any) -> None:
    games = list(Game.objects.order_by("pk").values("key", "name", "open_turn"))
    if json:
        print_json({"games": games})
    else:
        print_table(("Game", "Name", ">Open turn"), (list(game.values()) for game in games))


def _handle_export(*, game_key: str, yaml: bool, json: bool, **options: Any) -> None:
    world_file = export_game(get_game_by_key(game_key))
    print(format_world_yaml(world_file) if yaml and not json else "\n".join(iter_json_lines(world_file)))


@read_transaction()
def _handle_battles(*, game_key: str, turn: int | None, full: bool, json: bool, **options: Any) -> None:
    game = get_game_by_key(game_key)
    turn = turn or game.resolved_turn
    if not 1 <= turn <= game.resolved_turn:
        raise NotFoundError(f"{game.key} has resolved {format_count(game.resolved_turn, 'turn')}")
    require_unpruned_turn(game, turn)
    if json:
        battles = game.battles.filter(turn=turn).order_by("pk")
        print_json({"battles": [battle.load_report().build_document() for battle in battles]})
    else:
        print_turn_summary(game, turn, detailed=full)
