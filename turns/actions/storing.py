"""Storing a resolved turn, exactly once."""

import numpy as np
from django.utils import timezone

from campaign.actions.computer_players import apply_computer_peace_offers
from realms.actions.events import PendingEvent, record_events
from realms.actions.locking import lock_game
from realmwar.core.serialization import serialize_value
from realmwar.turns.digest import compute_turn_digest
from realmwar.turns.inputs import TurnInputs
from realmwar.turns.resolution import TurnResolution
from realmwar.turns.world import TurnOrders, World
from turns.actions.battles import store_battles
from turns.actions.relation_events import build_relation_change_events
from turns.actions.rulers import apply_takeover_orders
from turns.actions.world_writer import write_world
from turns.models import Checkpoint, Snapshot, Turn
from turns.queries.world import LoadedWorld
from turns.stopwatch import Stopwatch

SLOW_COMMIT_SECONDS = 0.02
"""Adding the commit's duration to `Turn.seconds` takes a second commit, so it is done only above this duration."""


def store_turn(
    turn: Turn, loaded: LoadedWorld, orders: TurnOrders, resolution: TurnResolution, stopwatch: Stopwatch
) -> bool:
    """Store `resolution` in one transaction. Return False, storing nothing, if `turn` is no longer sealed.

    Every attempt computes the same result, so the first one to commit stores it.
    """
    serialized_inputs, battle_count = (
        serialize_value(TurnInputs(loaded.world, orders)),
        len(resolution.battle_result.battles),
    )
    done_fields = {
        "state": Turn.State.DONE,
        "digest": compute_turn_digest(resolution),
        "battles": battle_count,
        "error": "",
    }
    serialized_report = resolution.report_data and serialize_value(resolution.report_data)
    turn_rows = Turn.objects.filter(pk=turn.pk)
    with lock_game(turn.game_id) as game:
        if not turn_rows.filter(state=Turn.State.SEALED).update(**done_fields, done_at=timezone.now()):
            return False
        battle_events = store_battles(
            game, turn.number, resolution.pre_battle_world, loaded.ids["realms"], resolution.battle_result
        )
        ids = write_world(game, loaded, resolution.world)
        if not loaded.world.rules.campaign.computer.enabled and loaded.world.realms.computer.any():
            apply_takeover_orders(game, turn.number)
        if serialized_report:
            game.turn_reports.create(turn=turn.number, chronicle=serialized_report)
        Snapshot.objects.create(turn=turn, inputs=serialized_inputs)
        Checkpoint.objects.filter(turn=turn).only("pk").delete()
        game.resolved_turn = turn.number
        game.save(update_fields=["resolved_turn"])
        relation_events = build_relation_change_events(loaded.world, resolution.world)
        record_events(
            game,
            [
                *relation_events,
                *battle_events,
                *_build_conquest_events(loaded.world, resolution.world),
                PendingEvent("turn_resolved", {}),
            ],
            turn=turn.number,
        )
        if resolution.peace_offers is not None:
            apply_computer_peace_offers(game, resolution.peace_offers, resolution.world.relations, ids["realms"])
        turn_rows.update(seconds=stopwatch.record_lap("store"))
        seconds_before_commit = stopwatch.seconds["store"]
    if stopwatch.record_lap("store")["store"] - seconds_before_commit > SLOW_COMMIT_SECONDS:
        turn_rows.update(seconds=stopwatch.seconds)
    return True


def _build_conquest_events(old_world: World, new_world: World) -> list[PendingEvent]:
    owner_keys, region_indices = (
        [*new_world.realms.key.tolist(), None],
        np.flatnonzero(old_world.regions.owner != new_world.regions.owner),
    )
    changes = zip(
        new_world.regions.key[region_indices],
        old_world.regions.owner[region_indices],
        new_world.regions.owner[region_indices],
        strict=True,
    )
    return [
        PendingEvent(
            "region_taken", {"region": region_key, "was": owner_keys[old_owner], "owner": owner_keys[new_owner]}
        )
        for region_key, old_owner, new_owner in changes
    ]
