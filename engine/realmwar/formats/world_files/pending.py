"""Converts between a world file's `pending` list and the tables of `PendingState`."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, TypeVar, get_type_hints

import numpy as np

from realmwar.campaign.orders.schemas import ORDER_SCHEMAS_BY_KIND
from realmwar.campaign.orders.table import get_order_subject
from realmwar.core.table import NO_INDEX, Table
from realmwar.diplomacy.relations import Relation
from realmwar.formats.references import ReferenceValidator
from realmwar.formats.world_files import pending_schema as schema
from realmwar.state.geography import UNSET
from realmwar.state.units import Stance
from realmwar.turns.pending import ACCEPTED, DECLARED, OFFERED, PendingState
from realmwar.turns.world import FIRST_TURN, World

Row = dict[str, Any]
TableT = TypeVar("TableT", bound=Table)


def read_pending(
    entries: Sequence[schema.PendingEntry],
    next_turn: int,
    realm_indices: Mapping[str, int],
    unit_indices: Mapping[str, int],
    references: ReferenceValidator,
) -> PendingState | None:
    """Convert `entries` to tables, and report unknown keys and duplicates to `references`.

    The keys inside campaign orders are not checked: like stored orders, they may name something that no longer exists.
    """
    if not entries and next_turn == FIRST_TURN:
        return None
    _check_entries(entries, references)
    targets = {"realm": ("realm", realm_indices), "other": ("realm", realm_indices), "unit": ("unit", unit_indices)}
    indices = {
        field: references.resolve_keys(
            "pending", field, noun, [getattr(entry, field, None) for entry in entries], row_indices
        )
        for field, (noun, row_indices) in targets.items()
    }
    rows_by_table: dict[str, list[Row]] = defaultdict(list)
    for index, entry in enumerate(entries):
        table_name, row = _build_row(entry)
        rows_by_table[table_name].append(row | {field: column[index] for field, column in indices.items()})
    treaty_counts = Counter[tuple[int, int]]()
    for row in rows_by_table["treaties"]:
        treaty_counts[row["realm"], row["other"]] += 1
        row["number"] = treaty_counts[row["realm"], row["other"]]
    return _build_pending_state(rows_by_table, next_turn)


def make_empty_pending() -> PendingState:
    return _build_pending_state({}, FIRST_TURN)


def get_next_turn(world: World) -> int:
    """Return the number of the next turn of `world`, which selects that turn's random numbers."""
    return world.pending.next_turn if world.pending else FIRST_TURN


def _build_pending_state(rows_by_table: Mapping[str, list[Row]], next_turn: int) -> PendingState:
    tables: dict[str, Any] = {
        name: _build_table(table_type, rows_by_table.get(name, []))
        for name, table_type in get_type_hints(PendingState).items()
        if issubclass(table_type, Table)
    }
    return PendingState(**tables, next_turn=next_turn)


def _check_entries(entries: Sequence[schema.PendingEntry], references: ReferenceValidator) -> None:
    unique_keys = (schema.get_unique_key(entry) or index for index, entry in enumerate(entries))
    for index, first_index in references.find_duplicates(unique_keys):
        references.add_issue(("pending", index), f"duplicate of pending[{first_index}]")
    for index, entry in enumerate(entries):
        if isinstance(entry, schema.TreatyEntry) and entry.realm == entry.other:
            references.add_issue(("pending", index, "other"), "a realm has no relation with itself")


def _build_row(entry: schema.PendingEntry) -> tuple[str, Row]:
    """Return the entry's table name in `PendingState`, and its columns other than `realm`, `other` and `unit`."""
    match entry:
        case schema.PendingDeclaration() | schema.PendingAgreement() | schema.PendingOffer():
            return "treaties", _build_treaty_row(entry) | {"relation": Relation.from_label(entry.relation)}
        case schema.PendingUnitOrder() | schema.PendingRealmCap():
            table_name = {"stance": "stances", "unit_cap": "unit_caps", "realm_cap": "realm_caps"}[entry.kind]
            return table_name, {"stance": Stance.from_label(entry.stance), "turn": entry.effective_turn}
        case schema.UnitCapLock() | schema.RealmCapLock():
            return "cap_locks", {"stance": Stance.from_label(entry.stance)}
        case schema.PendingPlan() | schema.PendingPlanDeletion():
            text = entry.to_canonical_json() if isinstance(entry, schema.PendingPlan) else ""
            return "plans", {"key": entry.key, "text": text, "turn": entry.effective_turn}
        case schema.PendingCampaignOrder():
            row = {"kind": entry.kind, "subject": get_order_subject(entry.kind, entry.order), "details": entry.order}
            return "campaign_orders", row | {"turn": entry.effective_turn}


def _build_treaty_row(entry: schema.TreatyEntry) -> Row:
    if isinstance(entry, schema.PendingOffer):
        return {"state": OFFERED, "turn": entry.turn, "effective_turn": UNSET, "last_turn": entry.last_turn}
    # Only a declaration has no `last_turn`, which is how the API distinguishes it from an accepted offer.
    state, last_turn = (DECLARED, UNSET) if entry.kind == "declaration" else (ACCEPTED, entry.effective_turn)
    return {"state": state, "turn": 1, "effective_turn": entry.effective_turn, "last_turn": last_turn}


def _build_table(table_type: type[TableT], rows: list[Row]) -> TableT:
    columns = table_type.make_empty().get_columns()
    return table_type(**{name: np.fromiter((row[name] for row in rows), columns[name].dtype) for name in columns})


def build_pending_entries(world: World) -> Iterator[Row]:
    """Yield the `pending` list that `read_pending` converts back to `world.pending`."""
    if (pending := world.pending) is None:
        return
    realm_keys, unit_keys, stances = world.realms.key, world.units.key, Stance.get_labels()
    for row in _iterate_rows(pending.treaties):
        kind = {DECLARED: "declaration", ACCEPTED: "agreement", OFFERED: "offer"}[row["state"]]
        turn_fields = ("turn", "last_turn") if kind == "offer" else ("effective_turn",)
        pair = {"realm": realm_keys[row["realm"]], "other": realm_keys[row["other"]]}
        turns = {name: row[name] for name in turn_fields}
        yield {"kind": kind, **pair, "relation": Relation(row["relation"]).label, **turns}
    for kind, table, field, keys in (
        ("stance", pending.stances, "unit", unit_keys),
        ("unit_cap", pending.unit_caps, "unit", unit_keys),
        ("realm_cap", pending.realm_caps, "realm", realm_keys),
    ):
        for row in _iterate_rows(table):
            yield {
                "kind": kind,
                field: keys[row[field]],
                "stance": stances[row["stance"]],
                "effective_turn": row["turn"],
            }
    for row in _iterate_rows(pending.cap_locks):
        field, keys = ("unit", unit_keys) if row["realm"] == NO_INDEX else ("realm", realm_keys)
        yield {"kind": f"{field}_cap_lock", field: keys[row[field]], "stance": stances[row["stance"]]}
    for row in _iterate_rows(pending.plans):
        kind, plan = ("plan", json.loads(row["text"])) if row["text"] else ("plan_deletion", {})
        yield {"kind": kind, "realm": realm_keys[row["realm"]], "key": row["key"], "effective_turn": row["turn"]} | plan
    for row in _iterate_rows(pending.campaign_orders):
        # The schema restores the order of the fields, which PostgreSQL does not keep.
        order = ORDER_SCHEMAS_BY_KIND[row["kind"]].model_validate(row["details"]).model_dump(exclude_none=True)
        yield {"kind": row["kind"], "realm": realm_keys[row["realm"]], "order": order, "effective_turn": row["turn"]}


def _iterate_rows(table: Table) -> Iterator[Row]:
    columns = table.get_columns()
    for values in zip(*(column.tolist() for column in columns.values()), strict=True):
        yield dict(zip(columns, values, strict=True))
