"""`realmwar verify`: resolves stored turns again, and compares the digests."""

from argparse import ArgumentParser
from dataclasses import asdict
from typing import Any

from cli.arguments import add_json_option, parse_positive_integer
from cli.commands import COMMAND_SUMMARIES
from cli.terminal import print_json, print_line, print_table, show_progress_bar
from common.management.base import DatabaseCommand
from realms.queries.games import get_game_by_key
from realmwar.core.errors import NotFoundError
from realmwar.core.text import format_count
from realmwar.rules_version import get_engine_version
from turns.models import Turn
from turns.queries.verification import VerificationResult, VerificationStatus, verify_turn

STATUS_LABELS = {
    VerificationStatus.SAME: "same",
    VerificationStatus.DIFFERENT: "DIFFERENT",
    VerificationStatus.OTHER_ENGINE: "cannot be compared",
    VerificationStatus.PRUNED: "pruned",
}


class Command(DatabaseCommand):
    help = COMMAND_SUMMARIES["verify"]

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.epilog = "Exits 1 if a digest differs, and 3 if one cannot be compared, as under another engine version."
        parser.add_argument("game_key", metavar="GAME")
        turn_group = parser.add_mutually_exclusive_group()
        turn_group.add_argument(
            "--turn", dest="turn_number", type=parse_positive_integer, metavar="T", help="default: the last"
        )
        turn_group.add_argument(
            "--all", dest="all_turns", action="store_true", help="every turn that has not been pruned"
        )
        add_json_option(parser)

    def handle(self, *, game_key: str, turn_number: int | None, all_turns: bool, json: bool, **options: Any) -> None:
        game = get_game_by_key(game_key)
        resolved_turns = game.turns.filter(state=Turn.State.DONE).order_by("number")
        turns = (
            resolved_turns.filter(snapshot__isnull=False)
            if all_turns
            else resolved_turns.filter(number=turn_number or game.resolved_turn)
        )
        if not turns:
            raise NotFoundError(
                f"nothing to verify: {game.key} has resolved {format_count(game.resolved_turn, 'turn')}"
            )
        results = []
        with show_progress_bar("Verifying") as update_progress:
            for turn in turns:
                results.append(verify_turn(turn))
                update_progress(len(results), len(turns))
        if json:
            print_json({"engine": get_engine_version(), "turns": [asdict(result) for result in results]})
        else:
            _print_results(results)
        if failure_statuses := {result.verdict for result in results} - {VerificationStatus.SAME}:
            raise SystemExit(1 if VerificationStatus.DIFFERENT in failure_statuses else 3)


def _print_results(results: list[VerificationResult]) -> None:
    rows = (
        [result.turn, result.stored_digest[:16], (result.digest or "")[:16], STATUS_LABELS[result.verdict]]
        for result in results
    )
    print_table((">Turn", "Stored digest", "Resolved again", "Result"), rows)
    for engine_version in dict.fromkeys(
        result.stored_engine for result in results if result.stored_engine != get_engine_version()
    ):
        print_line(
            f"The engine's version differs: these turns were stored by {engine_version}, "
            f"and this is {get_engine_version()}."
        )
    statuses = {result.verdict for result in results}
    if VerificationStatus.OTHER_ENGINE in statuses:
        print_line("Under other rules another digest is to be expected. Verify with the release that stored the turn.")
    if VerificationStatus.DIFFERENT in statuses:
        print_line("The same engine gives another result: the stored turn has been altered, or realmwar has a fault.")
