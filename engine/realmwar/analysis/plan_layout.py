"""The layout of a battle plan without a battle, for plan editors.

Positions are in the plan's coordinates: metres to the right of the army's centre, and forward from its own edge.

Block sizes, offsets and the deployment zone repeat the kernel's formulas, because the kernel needs Numba and a whole
battle's records. `tests/api/test_plan_layouts.py` compares the result with the first frame of a battle.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Literal, cast

from realmwar.battles.battlefield import Feature
from realmwar.battles.kernel.enums import Anchor
from realmwar.battles.plans.event_parser import parse_event_blocks
from realmwar.battles.plans.schema import Assignment, Formation, Plan
from realmwar.battles.ruleset import CombatRules
from realmwar.battles.tactical.scripts import CoordinateTransform
from realmwar.battles.troops import TroopLookup
from realmwar.diplomacy.relations import Side
from realmwar.state.units import Units


@dataclass(frozen=True)
class PlanPosition:
    x: float
    y: float


@dataclass(frozen=True)
class PlanFeature(PlanPosition):
    key: str | None
    kind: str
    radius_m: float | None


@dataclass(frozen=True)
class DeploymentZone:
    min_y: float
    max_y: float
    """A block whose centre is outside `min_y` to `max_y` starts at the nearer limit."""
    default_y: float
    """The front of the default line."""


@dataclass(frozen=True)
class BlockLayout:
    key: str
    arm: str
    frontage_m: float
    depth_m: float
    right_m: float
    back_m: float
    """`right_m` and `back_m` lead from the assignment's `start` to the block's centre, and turn with its `facing`."""


@dataclass(frozen=True)
class AssignmentLayout:
    """A formation, or a unit that has no formation or has its own start position."""

    kind: Literal["formation", "unit"]
    key: str
    start: PlanPosition | None
    """Null if the plan gives no position on this battlefield, so that the units join the default line."""
    goal: PlanPosition | None
    blocks: list[BlockLayout]


@dataclass(frozen=True)
class PlanLayout:
    depth_m: float
    """From edge to edge of the battlefield."""
    features: list[PlanFeature]
    deployment_zone: DeploymentZone
    assignments: list[AssignmentLayout]


def compute_plan_layout(
    plan: Plan, army: Units, side: Side, features: Sequence[Feature], rules: CombatRules
) -> PlanLayout:
    """Lay out `plan` for `army` on `side` of a battlefield with `features`. A unit outside `army` gets no block."""
    field_rules = rules.battle.field
    transform = CoordinateTransform(plan, side, features, field_rules)
    block_sizes = _compute_block_sizes(army, rules)
    positioned_keys = {unit.key for unit in plan.units if unit.has_start_position}

    def convert_to_plan_coordinates(field_x: float, field_y: float) -> PlanPosition:
        return PlanPosition(x=field_x * transform.forward_sign, y=field_y * transform.forward_sign + transform.edge_m)

    def convert_feature(feature: Feature) -> PlanFeature:
        position = convert_to_plan_coordinates(feature.x, feature.y)
        return PlanFeature(position.x, position.y, feature.key, feature.kind, feature.radius_m)

    def resolve_position(x: float | None, y: float | None, feature_key: str | None) -> PlanPosition | None:
        anchor, field_x, field_y = transform.convert_position(x, y, feature_key)
        return None if anchor == Anchor.NOWHERE else convert_to_plan_coordinates(field_x, field_y)

    def lay_out_assignment(assignment: Assignment) -> AssignmentLayout:
        if isinstance(assignment, Formation):
            keys = [unit.key for unit in plan.units if unit.formation == assignment.key]
            blocks = _lay_out_blocks(keys, block_sizes, field_rules.interval, in_column=assignment.column)
            # A member with its own start position leaves a gap in the formation.
            blocks = [block for block in blocks if block.key not in positioned_keys]
        else:
            blocks = _lay_out_blocks([assignment.key], block_sizes, field_rules.interval, in_column=False)
        return AssignmentLayout(
            kind="formation" if isinstance(assignment, Formation) else "unit",
            key=assignment.key,
            start=resolve_position(assignment.x, assignment.y, assignment.feature),
            goal=resolve_position(assignment.to_x, assignment.to_y, assignment.to_feature),
            blocks=blocks,
        )

    zone_limit_m = field_rules.line_m if side == Side.ATTACKER else field_rules.defender_zone_m
    return PlanLayout(
        depth_m=field_rules.depth_m,
        features=[convert_feature(feature) for feature in features],
        deployment_zone=DeploymentZone(
            min_y=rules.battle.orders.engage_m, max_y=transform.edge_m - zone_limit_m, default_y=transform.default_y
        ),
        assignments=[lay_out_assignment(assignment) for assignment in _list_assignments(plan)],
    )


def format_events_as_text(events: str | list[object]) -> str:
    """Return a plan's valid `events` in the block syntax. Text and lists of lines keep their comments."""
    if isinstance(events, str):
        return events
    if all(isinstance(item, str) for item in events):
        return "\n".join(cast(list[str], events))
    return "\n".join(
        f"{block.kind}\n" + "".join(f"{keyword} {value}\n" for keyword, value in block.values.items())
        for block in parse_event_blocks(events)
    )


def _list_assignments(plan: Plan) -> list[Assignment]:
    """Return all formations, including those without an entry, then the units that no formation positions."""
    formations = {formation.key: formation for formation in plan.formations}
    for unit in plan.units:
        if unit.formation and unit.formation not in formations:
            formations[unit.formation] = Formation(key=unit.formation)
    return [*formations.values(), *(unit for unit in plan.units if unit.has_start_position or not unit.formation)]


@dataclass(frozen=True)
class _BlockSize:
    arm: str
    frontage_m: float
    depth_m: float


def _compute_block_sizes(army: Units, rules: CombatRules) -> dict[str, _BlockSize]:
    """Return the size of each unit of `army`, by key."""
    troops = TroopLookup(army, rules)
    ranks, spacing_m = troops.get_values("ranks"), troops.get_values("spacing_m")
    arms = (rules.troop_types[type_name].arm for type_name in army.type)
    sizes = map(_BlockSize, arms, (army.men / ranks * spacing_m).tolist(), (ranks * spacing_m).tolist())
    return dict(zip(army.key.tolist(), sizes, strict=True))


def _lay_out_blocks(
    unit_keys: Sequence[str], block_sizes: dict[str, _BlockSize], interval: float, *, in_column: bool
) -> list[BlockLayout]:
    """Arrange the units that are in `block_sizes` from front to back if `in_column`, otherwise from left to right.

    `interval` is the gap between blocks, as a fraction of their size.
    """
    sizes = {key: block_sizes[key] for key in unit_keys if key in block_sizes}
    extents_m = [(size.depth_m if in_column else size.frontage_m) * (1 + interval) for size in sizes.values()]
    offsets_m = accumulate(extents_m, initial=0.0 if in_column else -sum(extents_m) / 2)
    return [
        BlockLayout(
            key=key,
            arm=size.arm,
            frontage_m=size.frontage_m,
            depth_m=size.depth_m,
            right_m=0.0 if in_column else offset_m + extent_m / 2,
            back_m=offset_m if in_column else 0.0,
        )
        for (key, size), extent_m, offset_m in zip(sizes.items(), extents_m, offsets_m, strict=False)
    ]
