"""Mappings between a world's tables and ORM models. A column and its model field have the same name."""

import dataclasses
import typing
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from django.db.models import Model
from numpy.typing import NDArray

from battles.models import PlanOrder, StandingPlan
from campaign.models import CampaignOrder, CampaignProgress, Commander, Follower, Garrison, Levy, SpyNetwork
from diplomacy.models import RealmRelation, Treaty
from realms.models import MasterCap, Realm, RealmCapOrder, Region, Route, StanceOrder, Unit, UnitCapOrder
from realmwar.battles.plans.standing import StandingPlans
from realmwar.campaign.state import Commanders, Followers, Garrisons, Levies, Spies
from realmwar.core import rng
from realmwar.core.table import (
    NO_INDEX,
    BoolArray,
    FloatArray,
    IntArray,
    ObjectArray,
    Table,
    to_bool_array,
    to_float_array,
    to_int_array,
    to_object_array,
)
from realmwar.diplomacy.relations import RelationPairs
from realmwar.state.geography import UNSET, Realms, Regions, Routes
from realmwar.state.units import Units
from realmwar.turns import pending

IdsByTable = Mapping[str, IntArray]
"""The database id of each row, by table name."""

_ARRAY_CONVERTERS = {
    IntArray: to_int_array,
    FloatArray: to_float_array,
    BoolArray: to_bool_array,
    ObjectArray: to_object_array,
}


@dataclass(frozen=True)
class TableMapping:
    model: type[Model]
    table: type[Table]
    identity_columns: tuple[str, ...] = ("key",)
    """The columns that identify a row. It is empty for a table of at most one row."""
    foreign_keys: dict[str, str] = field(default_factory=dict)
    """The name of the referenced table, for each column that holds row indices."""
    nullable_columns: tuple[str, ...] = ()
    """The numeric columns in which UNSET is stored as NULL."""

    @cached_property
    def column_types(self) -> dict[str, Any]:
        """The stored columns, with their array types. Tags are derived from keys."""
        type_hints = typing.get_type_hints(self.table)
        return {
            column_field.name: type_hints[column_field.name]
            for column_field in dataclasses.fields(self.table)
            if column_field.name != "tag"
        }

    def build_table(self, values: Sequence[Sequence[Any]], ids: IdsByTable) -> Any:
        """Build the table from `values`, the database's columns. The `ids` of referenced tables must be ascending."""
        columns = {
            name: find_row_indices(ids[self.foreign_keys[name]], column)
            if name in self.foreign_keys
            else self._convert_column(name, column)
            for name, column in zip(self.column_types, values, strict=True)
        }
        if "tag" in self.table.__dataclass_fields__:
            columns["tag"] = rng.hash_keys(columns["key"])
        return self.table(**columns)

    def _convert_column(self, name: str, values: Sequence[Any]) -> Any:
        return _ARRAY_CONVERTERS[self.column_types[name]](
            (UNSET if value is None else value for value in values) if name in self.nullable_columns else values
        )

    def to_stored_columns(self, table: Table, ids: IdsByTable) -> dict[str, NDArray[Any]]:
        """Return the columns of `table`, with row indices replaced by database ids."""
        columns = {name: getattr(table, name) for name in self.column_types}
        return columns | {
            name: np.append(ids[target_table], NO_INDEX)[columns[name]]
            for name, target_table in self.foreign_keys.items()
        }

    def to_database_values(self, name: str, column: NDArray[Any]) -> list[Any]:
        """Convert the stored column `name` to query parameters. NO_INDEX, UNSET and NaN become None."""
        is_null = column < 0 if name in self.foreign_keys or name in self.nullable_columns else column != column
        values: list[Any] = (np.where(is_null, None, column) if is_null.any() else column).tolist()  # type: ignore[call-overload]
        return values


def find_row_indices(sorted_ids: IntArray, requested_ids: Sequence[int | None]) -> IntArray:
    """Return the index in `sorted_ids` of each of `requested_ids`, or NO_INDEX for None."""
    requested_array = (
        to_int_array(requested_ids)
        if None not in requested_ids
        else to_int_array(requested_id or NO_INDEX for requested_id in requested_ids)
    )
    return np.where(requested_array == NO_INDEX, NO_INDEX, np.searchsorted(sorted_ids, requested_array))


@dataclass(frozen=True)
class CampaignProgressTable(Table):
    """One row if the world has any campaign state."""

    turns_played: IntArray


_REALM_REGION_FOREIGN_KEYS = {"realm": "realms", "region": "regions"}
CAMPAIGN_TABLE_MAPPINGS = {
    "commanders": TableMapping(Commander, Commanders, foreign_keys=_REALM_REGION_FOREIGN_KEYS),
    "followers": TableMapping(Follower, Followers, ("unit",), {"unit": "units", "commander": "commanders"}),
    "garrisons": TableMapping(Garrison, Garrisons, ("realm", "region"), _REALM_REGION_FOREIGN_KEYS),
    "spies": TableMapping(SpyNetwork, Spies, ("realm", "region"), _REALM_REGION_FOREIGN_KEYS),
    "levies": TableMapping(Levy, Levies, ("realm", "region", "type"), _REALM_REGION_FOREIGN_KEYS),
}
TABLE_MAPPINGS = {
    "realms": TableMapping(Realm, Realms, nullable_columns=("treasury",)),
    "relations": TableMapping(RealmRelation, RelationPairs, ("one", "other"), {"one": "realms", "other": "realms"}),
    "regions": TableMapping(Region, Regions, foreign_keys={"owner": "realms"}, nullable_columns=("revenue",)),
    "routes": TableMapping(Route, Routes, ("start", "end", "by_sea"), {"start": "regions", "end": "regions"}),
    "units": TableMapping(Unit, Units, foreign_keys=_REALM_REGION_FOREIGN_KEYS),
    "plans": TableMapping(StandingPlan, StandingPlans, ("realm", "key"), {"realm": "realms"}),
    "campaign_progress": TableMapping(CampaignProgress, CampaignProgressTable, ()),
    **CAMPAIGN_TABLE_MAPPINGS,
}
"""A table refers only to those before it."""

PENDING_TABLE_MAPPINGS = {
    "treaties": TableMapping(
        Treaty,
        pending.PendingTreaties,
        ("realm", "other", "number"),
        {"realm": "realms", "other": "realms"},
        ("effective_turn", "last_turn"),
    ),
    "stances": TableMapping(StanceOrder, pending.PendingUnitOrders, ("unit", "turn"), {"unit": "units"}),
    "unit_caps": TableMapping(UnitCapOrder, pending.PendingUnitOrders, ("unit", "turn"), {"unit": "units"}),
    "realm_caps": TableMapping(RealmCapOrder, pending.PendingRealmCaps, ("realm", "turn"), {"realm": "realms"}),
    "cap_locks": TableMapping(MasterCap, pending.CapLocks, ("realm", "unit"), {"realm": "realms", "unit": "units"}),
    "plans": TableMapping(PlanOrder, pending.PendingPlans, ("realm", "key", "turn"), {"realm": "realms"}),
    "campaign_orders": TableMapping(
        CampaignOrder, pending.PendingCampaignOrders, ("realm", "kind", "subject", "turn"), {"realm": "realms"}
    ),
}
"""The tables of `World.pending`, which only exporting and creating a game use."""
