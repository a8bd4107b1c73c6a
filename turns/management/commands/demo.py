"""`realmwar demo`: creates a game from the shipped world, and resolves its first turns."""

from argparse import ArgumentParser
from typing import Any

from cli.arguments import add_json_option, add_seed_option, make_integer_parser
from cli.commands import COMMAND_SUMMARIES
from cli.terminal import print_json, print_line
from common.management.base import DatabaseCommand
from realms.models import Game
from realmwar.core.text import make_unique_name
from realmwar.formats.shipped import DEMO_WORLD_PATH
from realmwar.formats.world_files.reader import read_world
from turns.actions.games import create_game
from turns.management.turn_runner import run_turn_and_wait
from turns.management.turn_summary import format_world_size, print_turn_summary


class Command(DatabaseCommand):
    help = COMMAND_SUMMARIES["demo"]

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--turns", dest="turn_count", type=make_integer_parser(0, 1000), default=2, metavar="N", help="default 2"
        )
        add_seed_option(parser, default=None)
        add_json_option(parser)

    def handle(self, *, turn_count: int, seed: int | None, json: bool, **options: Any) -> None:
        world = read_world(DEMO_WORLD_PATH)
        game_key = make_unique_name("demo", Game.objects.filter(key__startswith="demo").values_list("key", flat=True))
        game = create_game(game_key, world, seed)
        if not json:
            print_line(f"{game}: {format_world_size(world)}. This is the game {game.key}.\n", "bold")
        for turn_number in range(1, turn_count + 1):
            run_turn_and_wait(game)
            if not json:
                print_turn_summary(game, turn_number)
        if json:
            print_json(
                {
                    "game": game.key,
                    "battles": [battle.load_report().build_document() for battle in game.battles.order_by("pk")],
                }
            )
            return
        print_line("Next:", "bold")
        print_line(f"  realmwar report {game.key} {world.realms.key[0]}" + " --dry-run" * (not turn_count))
        print_line(f"  realmwar turn {game.key}")
        print_line(f"  realmwar player add {game.key} {world.realms.key[0]} YOUR_NAME")
        print_line("  realmwar serve")
