"""`realmwar turn`: resolves a game's next turns, and waits until they are stored."""

from argparse import ArgumentParser
from functools import partial
from typing import Any

from cli.arguments import add_json_option, make_integer_parser, parse_positive_integer
from cli.commands import COMMAND_SUMMARIES
from cli.terminal import print_json, print_line, print_table, show_progress_bar
from common.management.base import DatabaseCommand
from realms.queries.games import get_game_by_key
from realmwar.core.text import format_count
from turns.management.turn_runner import WORKER_TIMEOUT_SECONDS, run_turn_and_wait
from turns.models import Turn

MAX_TURN_COUNT = 100_000


class Command(DatabaseCommand):
    help = COMMAND_SUMMARIES["turn"]

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("game_key", metavar="GAME")
        parser.add_argument(
            "--count",
            dest="turn_count",
            type=make_integer_parser(1, MAX_TURN_COUNT),
            default=1,
            metavar="N",
            help="turns; default 1",
        )
        parser.add_argument(
            "--expect",
            dest="expected_turn",
            type=parse_positive_integer,
            metavar="T",
            help="do nothing if turn T is already resolved",
        )
        parser.add_argument(
            "--here", dest="in_process", action="store_true", help="resolve in this process, without Redis or a worker"
        )
        parser.add_argument(
            "--wait",
            dest="timeout_seconds",
            type=make_integer_parser(1, 86400),
            default=WORKER_TIMEOUT_SECONDS,
            metavar="SECONDS",
            help=f"for a worker to take the turn; default {WORKER_TIMEOUT_SECONDS}",
        )
        add_json_option(parser)

    def handle(
        self,
        *,
        game_key: str,
        turn_count: int,
        expected_turn: int | None,
        in_process: bool,
        timeout_seconds: int,
        json: bool,
        **options: Any,
    ) -> None:
        game, turns = get_game_by_key(game_key), list[Turn]()
        run_turn = partial(run_turn_and_wait, game, in_process=in_process, timeout_seconds=timeout_seconds)
        with show_progress_bar("Resolving") as update_progress:
            while len(turns) < turn_count and (turn := run_turn(expected_turn and expected_turn + len(turns))):
                turns.append(turn)
                update_progress(len(turns), turn_count)
        if json:
            fields = ("battles", "digest", "seconds")
            print_json(
                {"turns": [{"turn": turn.number} | {name: getattr(turn, name) for name in fields} for turn in turns]}
            )
        elif turns:
            rows = ([turn.number, turn.battles, f"{turn.seconds['total']:.2f}", turn.digest[:16]] for turn in turns)
            print_table((">Turn", ">Battles", ">Seconds", "Digest"), rows)
            print_line(
                f"Resolved {format_count(len(turns), 'turn')}. To read the battles: realmwar game battles {game.key}"
            )
        else:
            print_line(f"Turn {expected_turn} of {game.key} is already resolved.")
