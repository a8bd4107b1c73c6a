"""Storing a turn's battles and their report access rows, and building their events."""

import numpy as np

from battles.models import Battle, BattleReportAccess
from common.bulk import insert_rows, read_columns_where
from realms.actions.events import PendingEvent
from realms.models import Event, Game
from realmwar.battles.reports.document import format_battle_key, get_winner_label
from realmwar.core.groups import compute_group_bounds, expand_ranges
from realmwar.core.table import NO_INDEX, IntArray, to_int_array
from realmwar.diplomacy.relations import Side
from realmwar.turns.waves import BatchResult, BattleParticipants
from realmwar.turns.world import World


def store_battles(
    game: Game, turn: int, world: World, realm_ids: IntArray, battle_result: BatchResult
) -> list[PendingEvent]:
    """Insert the battles, sorted by region however they were batched, and return their events.

    `world` is the pre-battle world, and `realm_ids` holds the database id of each of its realms.
    """
    sort_order = np.lexsort((battle_result.battles.number, battle_result.battles.region))
    battles, readers = (
        battle_result.battles.take_rows(sort_order),
        _list_report_readers(world, battle_result, np.argsort(sort_order)),
    )
    region_keys, numbers, winners = (
        world.regions.key[battles.region].tolist(),
        battles.number.tolist(),
        battles.winner.tolist(),
    )
    columns = {"region": region_keys, "number": numbers, "winner": winners, "report": battles.report.tolist()}
    insert_rows(Battle, columns | {"relation": battles.relation.tolist()}, game=game.pk, turn=turn)
    battle_ids = to_int_array(read_columns_where(Battle, ["id"], game=game.pk, undone_by=0, turn=turn)[0])
    reader_ids, sides = realm_ids[readers.realm].tolist(), readers.side.tolist()
    insert_rows(BattleReportAccess, {"battle": battle_ids[readers.battle].tolist(), "realm": reader_ids, "side": sides})

    reader_keys, bounds = (
        world.realms.key[readers.realm].tolist(),
        compute_group_bounds(readers.battle, len(battles)).tolist(),
    )
    events = []
    for region_key, number, winner, start, end in zip(region_keys, numbers, winners, bounds, bounds[1:], strict=False):
        keys_by_side: tuple[list[str], ...] = ([], [], [])
        for row in range(start, end):
            keys_by_side[sides[row]].append(reader_keys[row])
        data = {
            "battle": format_battle_key(turn, region_key, number),
            "region": region_key,
            "attackers": keys_by_side[Side.ATTACKER],
            "defenders": keys_by_side[Side.DEFENDER],
            "winner": get_winner_label(winner),
        }
        events.append(PendingEvent("battle_fought", data, Event.encode_audience(reader_ids[start:end])))
    return events


def _list_report_readers(world: World, battle_result: BatchResult, sorted_indices: IntArray) -> BattleParticipants:
    """Return, for each battle, the region's owner and every realm in the region, whether or not it fought.

    `sorted_indices` maps each battle's index in `battle_result` to its index in the returned table.
    """
    participants, battle_regions = battle_result.presences, battle_result.battles.region
    realm_count = max(len(world.realms), 1)
    # A (region, realm) pair is encoded as `region * realm_count + realm`.
    troop_pairs = (world.units.region * realm_count + world.units.realm)[world.units.men > 0]
    owned_regions = np.flatnonzero(world.regions.owner != NO_INDEX)
    observer_pairs = np.unique(np.append(troop_pairs, owned_regions * realm_count + world.regions.owner[owned_regions]))
    bounds = compute_group_bounds(observer_pairs // realm_count, len(world.regions))
    battle_indices, pair_indices = expand_ranges(bounds[battle_regions], np.diff(bounds)[battle_regions])
    observers = BattleParticipants(
        battle_indices, observer_pairs[pair_indices] % realm_count, np.full(len(pair_indices), Side.NEUTRAL)
    )
    readers = BattleParticipants.concatenate_rows([participants, observers])
    first_indices = np.sort(np.unique(readers.battle * realm_count + readers.realm, return_index=True)[1])
    readers = readers.take_rows(first_indices).replace_columns(battle=sorted_indices[readers.battle[first_indices]])
    return readers.take_rows(np.argsort(readers.battle, kind="stable"))
