"""Conversion of plans to the kernel's tables. A script is one plan, for one side of one battlefield."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from realmwar.battles.batch import BattleBatchInput
from realmwar.battles.battlefield import Battlefields, Feature
from realmwar.battles.kernel.enums import Anchor, ConditionType, OrderType
from realmwar.battles.kernel.layout.arrays import build_from_rows
from realmwar.battles.kernel.layout.plans import (
    CommandRecord,
    ConditionRecord,
    ElementRecord,
    PlacementRecord,
    PlanTables,
    ScriptRecord,
)
from realmwar.battles.plans.events import EventCondition
from realmwar.battles.plans.orders import OrderFields
from realmwar.battles.plans.schema import Assignment, Formation, Plan
from realmwar.battles.ruleset.battle import FieldRules
from realmwar.core.table import NO_INDEX, BoolArray, IntArray, to_bool_array, to_int_array
from realmwar.diplomacy.relations import Side

IndexRange = tuple[int, int]
"""The start and the stop of a range of slots or elements."""


class CoordinateTransform:
    """Converts the coordinates of `plan`, as used by `side` on a battlefield with `features`, to the field's."""

    def __init__(self, plan: Plan, side: int, features: Sequence[Feature], rules: FieldRules) -> None:
        self.features = {feature.key: feature for feature in features}
        is_side_relative = not plan.in_field_coordinates
        self.forward_sign = -1 if is_side_relative and side == Side.DEFENDER else 1
        self.edge_m = rules.depth_m / 2 if is_side_relative else 0
        self.anchor = Anchor.OWN_PART if is_side_relative else Anchor.FIELD
        self.default_y = self.edge_m - rules.line_m

    def convert_y(self, y: float) -> float:
        return (y - self.edge_m) * self.forward_sign

    def convert_position(self, x: float | None, y: float | None, feature_key: str | None) -> tuple[int, float, float]:
        """Return an anchor, x and y. The anchor is NOWHERE if all are None, or if the battlefield lacks the feature."""
        if (feature := self.features.get(feature_key)) is not None:
            return Anchor.FIELD, feature.x + (x or 0) * self.forward_sign, feature.y + (y or 0) * self.forward_sign
        if feature_key is not None or (x is None and y is None):
            return Anchor.NOWHERE, 0, 0
        return self.anchor, (x or 0) * self.forward_sign, self.convert_y(self.default_y if y is None else y)


def _compute_unit_vector(degrees: int) -> tuple[float, float]:
    """Return the direction at `degrees` clockwise from the y axis, rounded because sines differ between machines."""
    return round(math.sin(math.radians(degrees)), 9), round(math.cos(math.radians(degrees)), 9)


class ScriptBuilder:
    """Collects the rows of all scripts, each as a dict by the field names in `kernel.layout.plans`."""

    def __init__(self) -> None:
        self.scripts: list[dict[str, Any]] = []
        self.placements: list[dict[str, Any]] = []
        self.elements: list[dict[str, Any]] = []
        self.conditions: list[dict[str, Any]] = []
        self.commands: list[dict[str, Any]] = []
        self.slot_count = 0
        self.slots_by_script: list[dict[str, int]] = []
        self.event_ids: list[list[str]] = []

    def add_script(self, plan: Plan, transform: CoordinateTransform) -> None:
        slot_start, placement_start = self.slot_count, len(self.placements)
        element_start, command_start = len(self.elements), len(self.commands)
        formation_ranges = self._assign_slots(plan)
        unit_ranges = {key: (slot, slot + 1) for key, slot in self.slots_by_script[-1].items()}
        for formation in plan.formations:
            self._add_assignment(formation, formation_ranges[formation.key], transform)
        for unit in plan.units:
            self._add_assignment(unit, unit_ranges[unit.key], transform)
        self._add_events(plan, unit_ranges, formation_ranges, transform)
        self.scripts.append(
            {
                "slot_start": slot_start,
                "slot_stop": self.slot_count,
                "placement_start": placement_start,
                "placement_stop": len(self.placements),
                "element_start": element_start,
                "element_stop": len(self.elements),
                "command_start": command_start,
                "command_stop": len(self.commands),
                "is_confined": not plan.in_field_coordinates,
            }
        )

    def _assign_slots(self, plan: Plan) -> dict[str, IndexRange]:
        """Give each unit of `plan` a slot, consecutive within a formation, and return each formation's range."""
        keys_by_formation: dict[str, list[str]] = {}
        for unit in plan.units:
            keys_by_formation.setdefault(unit.formation or "", []).append(unit.key)
        self.slots_by_script.append({})
        slot_ranges = {}
        for formation_key, unit_keys in keys_by_formation.items():
            slot_ranges[formation_key] = (self.slot_count, self.slot_count + len(unit_keys))
            self.slots_by_script[-1].update(zip(unit_keys, range(*slot_ranges[formation_key]), strict=True))
            self.slot_count += len(unit_keys)
        return slot_ranges

    def _add_assignment(self, assignment: Assignment, slot_range: IndexRange, transform: CoordinateTransform) -> None:
        if assignment.has_start_position or assignment.facing is not None:
            anchor, x, y = transform.convert_position(assignment.x, assignment.y, assignment.feature)
            facing_x, facing_y = _compute_unit_vector(assignment.facing or 0)
            self.placements.append(
                {
                    "slot_start": slot_range[0],
                    "slot_stop": slot_range[1],
                    "anchor": anchor,
                    "x": x,
                    "y": y,
                    "facing_x": facing_x,
                    "facing_y": facing_y,
                    "in_column": isinstance(assignment, Formation) and assignment.column,
                }
            )
        self._add_command(assignment, slot_range, transform)
        for event_type, order in assignment.iter_follow_ups():
            self._add_command(order, slot_range, transform, event_type=event_type, near_m=assignment.near_m)

    def _add_events(
        self,
        plan: Plan,
        unit_ranges: dict[str, IndexRange],
        formation_ranges: dict[str, IndexRange],
        transform: CoordinateTransform,
    ) -> None:
        events = plan.parsed_events
        self.event_ids.append([element.id for element in events.elements])
        element_ranges = {
            event_id: (index, index + 1) for index, event_id in enumerate(self.event_ids[-1], len(self.elements))
        }
        ranges_by_type = {ConditionType.ELEMENT: element_ranges, ConditionType.FORMATION_DESTROYED: formation_ranges}
        for element in events.elements:
            condition_start = len(self.conditions)
            for condition in element.inputs:
                subject_range = ranges_by_type.get(condition.condition_type, unit_ranges).get(condition.name, (0, 0))
                self._add_condition(condition, subject_range, transform)
            self.elements.append(
                {
                    "operator": element.logic_operator,
                    "condition_start": condition_start,
                    "condition_stop": len(self.conditions),
                }
            )
        start_trigger_ids = {element.id for element in events.elements if element.is_start_trigger}
        for result in events.results:
            slot_range = unit_ranges[result.unit] if result.unit else formation_ranges[str(result.formation)]
            element_index = NO_INDEX if result.trigger_id in start_trigger_ids else element_ranges[result.trigger_id][0]
            self._add_command(result.order, slot_range, transform, element_index=element_index)

    def _add_condition(
        self, condition: EventCondition, subject_range: IndexRange, transform: CoordinateTransform
    ) -> None:
        is_line = condition.condition_type == ConditionType.LINE_CROSSED
        self.conditions.append(
            {
                "condition_type": condition.condition_type,
                "subject_start": subject_range[0],
                "subject_stop": subject_range[1],
                "threshold": transform.convert_y(condition.threshold) if is_line else condition.threshold,
            }
        )

    def _add_command(
        self,
        fields: OrderFields,
        slot_range: IndexRange,
        transform: CoordinateTransform,
        element_index: int = NO_INDEX,
        event_type: int = NO_INDEX,
        near_m: float = 0,
    ) -> None:
        """Add the order in `fields`, unless there is none or its destination is a feature that the field lacks."""
        anchor, x, y = transform.convert_position(fields.to_x, fields.to_y, fields.to_feature)
        if fields.order is None or (fields.has_destination and anchor == Anchor.NOWHERE):
            return
        self.commands.append(
            {
                "slot_start": slot_range[0],
                "slot_stop": slot_range[1],
                "element_index": element_index,
                "event_type": event_type,
                "order": OrderType.from_label(fields.order),
                "anchor": anchor,
                "x": x,
                "y": y,
                "supported_slot": self.slots_by_script[-1][fields.support_unit] if fields.support_unit else NO_INDEX,
                "near_m": near_m,
            }
        )

    def build_tables(self, script_indices: IntArray) -> PlanTables:
        return PlanTables(
            script_indices=script_indices,
            scripts=build_from_rows(ScriptRecord, self.scripts),
            placements=build_from_rows(PlacementRecord, self.placements),
            elements=build_from_rows(ElementRecord, self.elements),
            conditions=build_from_rows(ConditionRecord, self.conditions),
            commands=build_from_rows(CommandRecord, self.commands),
            block_of_slot=np.zeros(self.slot_count, np.int64),
            element_values=np.zeros(len(self.elements), np.bool_),
            element_turned_true=np.zeros(len(self.elements), np.bool_),
            condition_values=np.zeros(len(self.conditions), np.bool_),
        )


@dataclass(frozen=True)
class BatchScripts:
    tables: PlanTables
    slot_of_fighter: IntArray
    """NO_INDEX for a fighter that no plan names."""
    has_start_position: BoolArray
    """For each fighter: whether a plan sets where it starts."""
    battle_indices: IntArray
    """The battle of each entry of `tables.script_indices`."""
    event_ids: list[list[str]]
    """For each script: the ids of its elements."""


def build_scripts(batch: BattleBatchInput, battlefields: Battlefields, rules: FieldRules) -> BatchScripts:
    """Convert the plans of `batch`. A battle lists a script only if one of the units that it names is present."""
    fighters, builder, unit_count = batch.fighters, ScriptBuilder(), len(batch.units)
    slots, planned_rows = np.full(len(fighters), NO_INDEX), np.flatnonzero(fighters.plan != NO_INDEX)
    if not len(planned_rows):
        return BatchScripts(
            tables=builder.build_tables(planned_rows),
            slot_of_fighter=slots,
            has_start_position=np.zeros(len(fighters), np.bool_),
            battle_indices=planned_rows,
            event_ids=[],
        )
    script_indices, script_keys = _find_distinct_scripts(batch, planned_rows, battlefields)
    for plan, side, field_index in script_keys:
        features = battlefields.get_features(field_index) if plan.references_features else ()
        builder.add_script(plan, CoordinateTransform(plan, side, features, rules))

    pair_codes, pair_indices = np.unique(script_indices * unit_count + fighters.unit[planned_rows], return_inverse=True)
    pairs = zip((pair_codes // unit_count).tolist(), batch.units.key[pair_codes % unit_count], strict=True)
    pair_slots = to_int_array(builder.slots_by_script[index].get(unit_key, NO_INDEX) for index, unit_key in pairs)
    slots[planned_rows] = pair_slots[pair_indices]
    script_count = len(script_keys)
    use_codes = np.sort(
        (fighters.battle[planned_rows] * script_count + script_indices)[slots[planned_rows] != NO_INDEX]
    )
    use_codes = use_codes[np.diff(use_codes, prepend=NO_INDEX) != 0]
    is_slot_placed = np.zeros(builder.slot_count + 1, np.bool_)  # NO_INDEX selects the extra element.
    for placement in builder.placements:
        is_slot_placed[placement["slot_start"] : placement["slot_stop"]] |= placement["anchor"] != Anchor.NOWHERE
    return BatchScripts(
        tables=builder.build_tables(use_codes % script_count),
        slot_of_fighter=slots,
        has_start_position=is_slot_placed[slots],
        battle_indices=use_codes // script_count,
        event_ids=builder.event_ids,
    )


def _find_distinct_scripts(
    batch: BattleBatchInput, planned_rows: IntArray, battlefields: Battlefields
) -> tuple[IntArray, list[tuple[Plan, int, int]]]:
    """Return the script index of each fighter in `planned_rows`, and each script's plan, side and battlefield.

    The side or the battlefield is 0 for a plan that does not depend on it, so that more battles share a script.
    """
    plans, fighters = batch.plans, batch.fighters
    plan_indices = fighters.plan[planned_rows]
    depends_on_side = to_bool_array(not plan.in_field_coordinates for plan in plans)[plan_indices]
    depends_on_field = to_bool_array(plan.references_features for plan in plans)[plan_indices]
    sides = fighters.side[planned_rows] * depends_on_side
    field_indices = battlefields.field_indices[fighters.battle[planned_rows]] * depends_on_field
    # Plans are sorted by the key of their first unit, so that the timeline does not depend on their input order.
    plan_order = sorted(range(len(plans)), key=lambda index: [unit.key for unit in plans[index].units[:1]])
    field_count = len(battlefields.explicit_features)
    codes, script_indices = np.unique(
        (np.argsort(plan_order)[plan_indices] * field_count + field_indices) * 2 + sides, return_inverse=True
    )
    return script_indices, [
        (plans[plan_order[code // 2 // field_count]], code % 2, code // 2 % field_count) for code in codes.tolist()
    ]
