"""Writing a world to the database as its difference from the loaded world."""

from typing import Any

import numpy as np
from django.db.models import F
from numpy.typing import NDArray

from common.bulk import delete_rows, insert_rows, read_columns, update_rows
from realms.models import Game, StanceOrder, Unit, UnitCapOrder
from realmwar.core.table import NO_INDEX, BoolArray, IntArray, Table, to_int_array
from realmwar.diplomacy.relations import RelationPairs
from realmwar.turns.pending import PendingState
from realmwar.turns.world import World
from turns.queries.world import LoadedWorld
from turns.table_mappings import (
    CAMPAIGN_TABLE_MAPPINGS,
    PENDING_TABLE_MAPPINGS,
    TABLE_MAPPINGS,
    CampaignProgressTable,
    IdsByTable,
    TableMapping,
)

StoredColumns = dict[str, NDArray[Any]]


def write_world(game: Game, loaded: LoadedWorld, new_world: World) -> IdsByTable:
    """Make the rows of `game` match `new_world`, whose rows may be in any order, and return their ids.

    `game` must be locked, and `loaded` must be its stored state. The ruleset and the `Game` row are not changed.
    """
    ids: dict[str, IntArray] = {}
    deletions = []
    for table_name, mapping in TABLE_MAPPINGS.items():
        table = _get_table(new_world, table_name, ids)
        if not len(table) and not len(loaded.ids[table_name]):
            ids[table_name] = loaded.ids[table_name]
            continue
        old_columns, new_columns = (
            mapping.to_stored_columns(loaded.tables[table_name], loaded.ids),
            mapping.to_stored_columns(table, ids),
        )
        old_indices = _match_rows(mapping, old_columns, new_columns)
        is_kept = old_indices != NO_INDEX
        ids[table_name] = np.append(loaded.ids[table_name], NO_INDEX)[old_indices]
        kept_old_columns, kept_new_columns = (
            _take_rows(old_columns, old_indices[is_kept]),
            _take_rows(new_columns, is_kept),
        )
        _update_changed_rows(mapping, ids[table_name][is_kept], kept_old_columns, kept_new_columns)
        if table_name == "units" and (is_transferred := kept_old_columns["realm"] != kept_new_columns["realm"]).any():
            _reset_transferred_units(
                game,
                ids[table_name][is_kept][is_transferred].tolist(),
                kept_new_columns["captain"][is_transferred].tolist(),
            )
        ids[table_name][~is_kept] = _insert_new_rows(game, mapping, _take_rows(new_columns, ~is_kept))
        deletions.append((mapping.model, np.delete(loaded.ids[table_name], old_indices[is_kept]).tolist()))
    for model, deleted_ids in reversed(deletions):
        delete_rows(model, deleted_ids)
    return ids


def insert_pending_orders(game: Game, pending: PendingState, ids: IdsByTable) -> None:
    """`game` must be new, so that the turn numbers in `pending` are its own. `ids` is what `write_world` returned."""
    for name, mapping in PENDING_TABLE_MAPPINGS.items():
        _insert_new_rows(game, mapping, mapping.to_stored_columns(getattr(pending, name), ids))


def _get_table(world: World, table_name: str, ids: IdsByTable) -> Table:
    if table_name == "relations":
        return RelationPairs.from_matrix(world.relations, ids["realms"])
    if table_name == "campaign_progress":
        return CampaignProgressTable(to_int_array([] if world.campaign.is_empty else [world.campaign.turns_played]))
    table: Table = getattr(world.campaign if table_name in CAMPAIGN_TABLE_MAPPINGS else world, table_name)
    return table


def _count_rows(columns: StoredColumns) -> int:
    return len(next(iter(columns.values())))


def _take_rows(columns: StoredColumns, rows: IntArray | BoolArray) -> StoredColumns:
    """If `rows` selects every row in order, return the same arrays, so that callers can skip comparing them."""
    is_identity = rows.all() if rows.dtype == np.bool_ else np.array_equal(rows, np.arange(_count_rows(columns)))
    return columns if is_identity else {name: column[rows] for name, column in columns.items()}


def _match_rows(mapping: TableMapping, old_columns: StoredColumns, new_columns: StoredColumns) -> IntArray:
    """Return, for each new row, the index of the old row with the same identity, or NO_INDEX."""
    if all(
        old_columns[name] is new_columns[name] or np.array_equal(old_columns[name], new_columns[name])
        for name in mapping.identity_columns
    ):
        indices = np.arange(_count_rows(new_columns))
        return np.where(indices < _count_rows(old_columns), indices, NO_INDEX)
    old_identities, new_identities = (
        zip(*(columns[name].tolist() for name in mapping.identity_columns), strict=True)
        for columns in (old_columns, new_columns)
    )
    index_by_identity = {identity: index for index, identity in enumerate(old_identities)}
    return to_int_array(index_by_identity.get(identity, NO_INDEX) for identity in new_identities)


def _update_changed_rows(
    mapping: TableMapping, ids: IntArray, old_columns: StoredColumns, new_columns: StoredColumns
) -> None:
    differences = {
        name: _find_differences(old_columns[name], column)
        for name, column in new_columns.items()
        if column is not old_columns[name]
    }
    changed_names = [name for name, is_different in differences.items() if is_different.any()]
    # Rulers can assign captains while a turn runs, so `captain` is written only in the rows where it differs.
    for names in (
        [name for name in changed_names if name != "captain"],
        [name for name in changed_names if name == "captain"],
    ):
        if names:
            is_changed = np.logical_or.reduce([differences[name] for name in names])
            update_rows(
                mapping.model,
                ids[is_changed].tolist(),
                {name: mapping.to_database_values(name, new_columns[name][is_changed]) for name in names},
            )


def _reset_transferred_units(game: Game, unit_ids: list[int], captains: list[str]) -> None:
    """Discard the former ruler's captains and pending orders for units that changed realm. A master's cap remains.

    Campaign orders and plans need no reset: they belong to a realm, and apply only to the units that it owns when the
    turn runs.
    """
    update_rows(Unit, unit_ids, {"captain": captains})
    transferred_ids = set(unit_ids)
    ruler_cap_orders = UnitCapOrder.objects.exclude(unit__master_cap__stance=F("stance"))
    for orders in (StanceOrder.objects.all(), ruler_cap_orders):
        pending_orders = orders.filter(game=game, turn__gte=game.open_turn).values_list("pk", "unit")
        delete_rows(orders.model, [pk for pk, unit_id in pending_orders if unit_id in transferred_ids])


def _find_differences(old_column: NDArray[Any], new_column: NDArray[Any]) -> BoolArray:
    is_different: BoolArray = old_column != new_column
    return (
        is_different & ~(np.isnan(old_column) & np.isnan(new_column))
        if old_column.dtype == np.float64
        else is_different
    )


def _insert_new_rows(game: Game, mapping: TableMapping, columns: StoredColumns) -> IntArray:
    """Return the new ids. They ascend in insertion order, and the game's lock excludes concurrent inserts."""
    if not _count_rows(columns):
        return to_int_array([])
    insert_rows(
        mapping.model,
        {name: mapping.to_database_values(name, column) for name, column in columns.items()},
        game=game.pk,
    )
    inserted_rows = mapping.model._default_manager.filter(game=game).order_by("-id")[: _count_rows(columns)]
    return to_int_array(reversed(read_columns(inserted_rows, ["id"])[0]))
