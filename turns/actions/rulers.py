"""Keeping realms under the control of the rulers who took them over from the computer."""

from realms.models import Game
from turns.models import Turn
from turns.queries.schedules import build_computer_run_condition


def apply_takeover_orders(game: Game, turn_number: int) -> None:
    """Apply rulers' takeover orders, which turns ignore if the `computer` system is off. `game` must be locked."""
    orders = game.campaign_orders.filter(turn=turn_number, kind="stand_in", details__computer=False)
    game.realms.filter(pk__in=orders.values("realm")).update(computer=False)


def restore_ruler_control(game: Game, reopened_turn: Turn) -> None:
    """Repeat the takeover order of each ruler who joined after `reopened_turn` was sealed. `game` must be locked."""
    join_events = game.events.filter(kind="player_joined", created__gt=reopened_turn.sealed_at)
    realm_keys = {data["realm"] for data in join_events.values_list("data", flat=True) if not data["captain"]}
    realms = game.realms.filter(build_computer_run_condition(), key__in=realm_keys, players__captain="")
    for realm in realms:
        realm.campaign_orders.update_or_create(
            game=game, turn=reopened_turn.number, kind="stand_in", subject="", defaults={"details": {"computer": False}}
        )
