"""`realmwar orders`: loads order sheets, or lists the pending campaign orders."""

from argparse import ArgumentParser
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from campaign.queries.realm_view import RealmCampaignView
from cli.arguments import add_json_option
from cli.commands import COMMAND_SUMMARIES
from cli.terminal import print_json, print_line, print_notices, print_table
from common.management.base import DatabaseCommand
from realms.models import Game
from realms.queries.games import get_game_by_key
from realmwar.campaign.movement.itinerary import compute_march_schedule
from realmwar.campaign.orders.table import SUBJECT_FIELDS_BY_KIND
from realmwar.campaign.state import TICKS_PER_TWELFTH
from realmwar.core.escaping import escape_line
from realmwar.core.text import format_count
from realmwar.formats.order_sheets import OrderSheetFile
from turns.actions.order_sheets import apply_order_sheets
from turns.management.order_sheet_files import read_order_sheets
from turns.management.order_sheet_notices import list_sheet_notices

UMPIRE_ACTOR = "umpire"


class Command(DatabaseCommand):
    help = COMMAND_SUMMARIES["orders"]

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("game_key", metavar="GAME")
        parser.add_argument(
            "sheet_paths",
            nargs="*",
            type=Path,
            metavar="SHEET",
            help="files, or folders of them; with none, list the orders given",
        )
        parser.add_argument("--check", action="store_true", help="only check the sheets")
        parser.add_argument(
            "--replace",
            action="store_true",
            help="first take back the campaign orders that these realms gave this turn",
        )
        add_json_option(parser)

    def handle(
        self, *, game_key: str, sheet_paths: list[Path], check: bool, replace: bool, json: bool, **options: Any
    ) -> None:
        game = get_game_by_key(game_key)
        if not sheet_paths:
            _print_pending_orders(game, as_json=json)
            return
        documents, notices = read_order_sheets(sheet_paths, list(game.realms.values_list("key", flat=True)))
        print_notices(notices)
        turn, sheets = apply_order_sheets(game, documents, UMPIRE_ACTOR, commit=not check, replace=replace)
        if not check:
            for document, (sheet, _) in zip(documents, sheets, strict=True):
                sheet_notices = list_sheet_notices(game, turn, sheet, document.source)
                print_notices(sheet_notices)
                notices += sheet_notices
        summaries: list[dict[str, Any]] = [
            {
                "sheet": escape_line(document.source),
                "realm": sheet.realm,
                "orders": _count_orders(sheet),
                "marches": list(_describe_marches(sheet, realm_view)),
            }
            for document, (sheet, realm_view) in zip(documents, sheets, strict=True)
        ]
        if json:
            print_json({"turn": turn, "loaded": not check, "sheets": summaries, "notices": notices})
            return
        for summary in summaries:
            print_line(f"{summary['sheet']}: {format_count(summary['orders'], 'order')} for {summary['realm']}", "bold")
            for line in summary["marches"]:
                print_line(f"  {line}")
        status_text = (
            "are in order, and were not loaded" if check else f"are loaded. Next: realmwar report {game.key} --dry-run"
        )
        print_line(f"The sheets for turn {turn} {status_text}")


def _count_orders(sheet: OrderSheetFile) -> int:
    campaign_order_count = sheet.count_campaign_orders()
    return campaign_order_count + len(sheet.stances) + len(sheet.declare) + len(sheet.offer) + len(sheet.accept)


def _describe_marches(sheet: OrderSheetFile, realm_view: RealmCampaignView) -> Iterator[str]:
    """Yield the force, route and duration of each march in `sheet`."""
    state, commanders = realm_view.state, realm_view.state.commanders
    legs, leg_offsets, arrival_ticks = compute_march_schedule(state)
    for row in np.flatnonzero(np.isin(commanders.key, [march.commander for march in sheet.march])):
        commander_name = commanders.name[row] or commanders.key[row]
        leg_indices = range(leg_offsets[row], leg_offsets[row + 1])
        route = ", ".join(
            state.context.region_names[legs.region[leg]] + " by sea" * bool(legs.by_sea[leg]) for leg in leg_indices
        )
        force = format_count(int((state.unit_state.follows == row).sum()), "unit")
        if predecessor_key := commanders.takes_over[row]:
            force += f" and those that he takes over from {predecessor_key}"
        yield f"{commander_name}, with {force}: " + (
            f"{route}; {arrival_ticks[leg_indices[-1]] / TICKS_PER_TWELFTH:g} twelfths" if leg_indices else "halts"
        )


def _print_pending_orders(game: Game, *, as_json: bool) -> None:
    fields = ("turn", "realm__key", "kind", "subject")
    rows = list(
        game.campaign_orders.filter(turn__gt=game.resolved_turn).order_by(*fields).values_list(*fields, "details")
    )
    if as_json:
        print_json(
            {"orders": [dict(zip(("turn", "realm", "kind", "subject", "order"), row, strict=True)) for row in rows]}
        )
    elif rows:
        print_table(
            (">Turn", "Realm", "Order", "About", "Details"),
            ([*row[:-1], _format_order_details(row[2], row[-1])] for row in rows),
        )
    else:
        print_line(f"No campaign orders have been given for turn {game.open_turn}.")


def _format_order_details(kind: str, order: dict[str, Any]) -> str:
    details = {
        name: value
        for name, value in order.items()
        if name not in SUBJECT_FIELDS_BY_KIND[kind] and value not in (None, [], "")
    }
    return "; ".join(
        f"{name} {' '.join(value) if isinstance(value, list) else value}" for name, value in details.items()
    )
