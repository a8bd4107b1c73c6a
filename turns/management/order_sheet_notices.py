"""Notices about loaded order sheets whose effect may not be what the umpire expects."""

from collections.abc import Iterator
from pathlib import Path

from diplomacy.models import Treaty
from realms.models import Game, StanceOrder
from realmwar.core.escaping import escape_line
from realmwar.core.text import format_count
from realmwar.formats.order_sheets import OrderSheetFile


def list_sheet_notices(game: Game, turn: int, sheet: OrderSheetFile, source: str) -> list[str]:
    """Return the notices for `sheet`, which has been loaded from the file `source` for `turn`."""
    messages = []
    if sheet.turn is None and _predates_turn(game, turn, Path(source)):
        messages.append(f"was last saved before turn {turn} opened; add 'turn:' to a sheet to refuse it in other turns")
    if omitted_orders := list(_describe_omitted_orders(game, turn, sheet)):
        messages.append(f"earlier orders of {sheet.realm} that it omits still count: {', '.join(omitted_orders)}")
    return [escape_line(f"{source}: {message}") for message in messages]


def _predates_turn(game: Game, turn: int, path: Path) -> bool:
    opened_at = game.turns.filter(number=turn - 1).values_list("sealed_at", flat=True).first()
    return opened_at is not None and path.is_file() and path.stat().st_mtime < opened_at.timestamp()


def _describe_omitted_orders(game: Game, turn: int, sheet: OrderSheetFile) -> Iterator[str]:
    stored_count = game.campaign_orders.filter(turn=turn, realm__key=sheet.realm).count()
    omitted_count = stored_count - sheet.count_campaign_orders()
    if omitted_count > 0:
        yield f"{format_count(omitted_count, 'campaign order')} (--replace cancels these)"
    stance_orders = StanceOrder.objects.filter(game=game, turn=turn, unit__realm__key=sheet.realm)
    if unit_keys := set(stance_orders.values_list("unit__key", flat=True)) - sheet.stances.keys():
        yield format_count(len(unit_keys), "stance")
    treaties = game.treaties.filter(turn=turn, realm__key=sheet.realm).order_by("pk")
    for state, noun, listed_keys in (
        (Treaty.State.DECLARED, "declaration", sheet.declare),
        (Treaty.State.OFFERED, "offer", sheet.offer),
    ):
        for key in treaties.filter(state=state).values_list("other__key", flat=True):
            if key not in listed_keys:
                yield f"the {noun} to {key}"
