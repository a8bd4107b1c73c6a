"""`realmwar report`: prints or writes realms' turn reports, of a stored turn or of a dry run."""

from argparse import ArgumentParser
from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any

from campaign.queries.reports import get_turn_report_data
from cli.arguments import add_json_option, parse_positive_integer
from cli.commands import COMMAND_SUMMARIES
from cli.display import print_battle_report
from cli.terminal import print_json, print_line
from common.bulk import read_transaction
from common.management.base import DatabaseCommand
from realms.models import Game
from realms.queries.games import get_game_by_key
from realmwar.analysis.simulations import get_thread_count
from realmwar.campaign.reports.turn_report import TurnReportData
from realmwar.core.errors import NotFoundError, ValidationError, format_unknown_name
from realmwar.core.text import format_count
from realmwar.turns.digest import compute_turn_digest
from realmwar.turns.resolution import compute_turn
from turns.queries.pruning import require_unpruned_turn
from turns.queries.world import load_game_world, load_turn_orders

JsonObject = dict[str, Any]


class Command(DatabaseCommand):
    help = COMMAND_SUMMARIES["report"]

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("game_key", metavar="GAME")
        parser.add_argument("realm_keys", nargs="*", metavar="REALM", help="default: all")
        turn_group = parser.add_mutually_exclusive_group()
        turn_group.add_argument("--turn", type=parse_positive_integer, metavar="T", help="default: the last")
        turn_group.add_argument(
            "--dry-run", action="store_true", help="show what the next turn will give, and store nothing"
        )
        parser.add_argument(
            "--out",
            dest="output_directory",
            type=Path,
            metavar="FOLDER",
            help="write each realm's report to a file of its own",
        )
        add_json_option(parser)

    def handle(
        self,
        *,
        game_key: str,
        realm_keys: list[str],
        turn: int | None,
        dry_run: bool,
        output_directory: Path | None,
        json: bool,
        **options: Any,
    ) -> None:
        game = get_game_by_key(game_key)
        if dry_run:
            turn, report_data, dry_run_fields = _resolve_dry_run(game)
        else:
            turn = turn or max(game.resolved_turn, 1)
            require_unpruned_turn(game, turn)
            report_data, dry_run_fields = get_turn_report_data(game, turn), {}
        reports = [{"turn": turn} | report for report in _build_reports(report_data, realm_keys)] if report_data else []
        if output_directory:
            _write_reports(output_directory, reports, "-dry-run" * dry_run)
        if json:
            print_json({"turn": turn, "dry_run": dry_run, **dry_run_fields, "reports": reports})
            return
        if output_directory:
            print_line(f"Wrote {format_count(len(reports), 'report')} to {output_directory}.")
        for report in () if output_directory else reports:
            heading, *lines = _format_report_lines(report)
            print_line(heading, "bold")
            print_line("\n".join(lines) + "\n")
        if dry_run:
            for battle in () if realm_keys or output_directory else dry_run_fields["battles"]:
                print_battle_report(battle)
            battle_count_text = format_count(len(dry_run_fields["battles"]), "battle")
            print_line(
                f"This was a dry run of turn {turn}: {battle_count_text}, digest {dry_run_fields['digest'][:16]}. "
                "Nothing was stored."
            )


def _resolve_dry_run(game: Game) -> tuple[int, TurnReportData | None, JsonObject]:
    """Resolve the next turn without storing it. Return its number, its report data, and its digest and battles.

    It uses the turn's real seeds, so the real turn has the same result unless the orders, rules or world change.
    """
    with read_transaction():
        game.refresh_from_db()
        turn = game.resolved_turn + 1
        loaded_world = load_game_world(game, game.turns.get(number=turn).ruleset if game.is_sealed else None)
        orders = load_turn_orders(game, turn, loaded_world.ids)
    resolution = compute_turn(loaded_world.world, orders, bytes(game.secret), turn, get_thread_count())
    documents = resolution.battle_result.battles.build_report_documents(turn)
    return turn, resolution.report_data, {"digest": compute_turn_digest(resolution), "battles": documents}


def _build_reports(report_data: TurnReportData, requested_keys: list[str]) -> Iterator[JsonObject]:
    known_keys = report_data.names.realm_keys.tolist()
    for key in requested_keys or known_keys:
        if (report := report_data.build_realm_report(key)) is None:
            raise NotFoundError(format_unknown_name("realm", key, known_keys))
        yield report


def _format_report_lines(report: JsonObject) -> Iterator[str]:
    yield f"{report['name']}, turn {report['turn']} ({report['date']})"
    yield f"Regions: {report['regions']:,}"
    for name in ("men", "money"):
        if balance := report[name]:
            yield "{}: {start:,} + {gained:,} - {lost:,} = {end:,}".format(name.capitalize(), **balance)
    for section, entries in groupby(report["entries"], itemgetter("section")):
        yield f"\n{section.capitalize()}"
        yield from (f"  {entry['text']}" for entry in entries)


def _write_reports(output_directory: Path, reports: list[JsonObject], name_suffix: str) -> None:
    try:
        output_directory.mkdir(parents=True, exist_ok=True)
        for report in reports:
            path = output_directory / f"{report['realm']}-{report['turn']}{name_suffix}.txt"
            path.write_text("\n".join(_format_report_lines(report)) + "\n", encoding="utf-8")
    except OSError as error:
        raise ValidationError(f"cannot be written: {error.strerror}", str(output_directory)) from None
