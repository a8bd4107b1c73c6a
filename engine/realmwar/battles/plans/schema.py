"""The schema of the battle plan of one realm's army.

Coordinates are relative to the army: x is metres to the right of the centre of its part of the line, and y is metres
forward from its own edge. So one plan is valid both in attack and in defence.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from typing import Annotated, Any, ClassVar, Self

from pydantic import Field, PlainValidator, ValidationInfo, field_validator, model_validator

from realmwar.battles.kernel.enums import BattleEventType
from realmwar.battles.plans.events import PlanEvents, parse_events
from realmwar.battles.plans.orders import FollowUpOrder, Metres, OrderFields
from realmwar.core.errors import format_unknown_name
from realmwar.core.schema import Key, Schema

MAX_PLAN_UNITS = 500
MAX_FORMATIONS = 100
FOLLOW_UP_EVENT_TYPES = {
    "on_arrival": BattleEventType.ARRIVED,
    "on_contact": BattleEventType.CONTACT,
    "on_victory": BattleEventType.VICTORY,
    "on_fire": BattleEventType.UNDER_FIRE,
    "on_enemy_near": BattleEventType.ENEMY_NEAR,
}


class Assignment(OrderFields):
    """The start position and orders of a unit or a formation. An omitted field is as in the default line."""

    key: Key
    x: Metres | None = None
    y: Metres | None = None
    feature: Key | None = None
    """The key of the feature to start on. `x` and `y` are then relative to it."""
    facing: int | None = Field(None, ge=-360, le=360)
    """Degrees clockwise from the direction of the enemy's edge."""
    on_arrival: FollowUpOrder | None = None
    """The order on reaching its destination; under `advance`, on drawing level with the enemy."""
    on_contact: FollowUpOrder | None = None
    on_victory: FollowUpOrder | None = None
    """The order on routing or destroying its opponent."""
    on_fire: FollowUpOrder | None = None
    """The order on coming under missile fire."""
    on_enemy_near: FollowUpOrder | None = None
    near_m: float = Field(100, ge=0, le=10_000)
    """The distance to an enemy that triggers `on_enemy_near`."""

    @property
    def has_start_position(self) -> bool:
        return self.feature is not None or self.x is not None or self.y is not None

    def iter_follow_ups(self) -> Iterator[tuple[BattleEventType, OrderFields]]:
        return (
            (event_type, getattr(self, field_name))
            for field_name, event_type in FOLLOW_UP_EVENT_TYPES.items()
            if getattr(self, field_name) is not None
        )


class UnitPlan(Assignment):
    formation: Key | None = None
    """The key of the unit's formation. The unit's own position and orders override the formation's."""


class Formation(Assignment):
    column: bool = False
    """Whether its units start one behind another, rather than side by side, in the order listed."""


def _replace_null_events(events: Any) -> Any:
    return "" if events is None else events


class Plan(Schema):
    in_field_coordinates: ClassVar[bool] = False
    """True for a battle file's plan, which covers both sides and can position a unit anywhere."""

    format: int = Field(1, ge=1, le=1)
    units: tuple[UnitPlan, ...] = Field((), max_length=MAX_PLAN_UNITS)
    """Every unit that the plan references. The army's other units deploy in the default line."""
    formations: tuple[Formation, ...] = Field((), max_length=MAX_FORMATIONS)
    """The positions and orders of formations. A formation with neither needs no entry."""
    events: Annotated[Any, PlainValidator(_replace_null_events, json_schema_input_type=str | list[dict[str, Any]])] = ""
    """Text in the block syntax, or the same as a list of mappings."""

    @cached_property
    def parsed_events(self) -> PlanEvents:
        return _parse_plan_events(self.events, self.units)

    @cached_property
    def references_features(self) -> bool:
        assignments: list[Assignment] = [*self.units, *self.formations]
        orders = [*assignments, *(order for assignment in assignments for _, order in assignment.iter_follow_ups())]
        orders += [result.order for result in self.parsed_events.results]
        return any(assignment.feature for assignment in assignments) or any(order.to_feature for order in orders)

    @field_validator("units", "formations")
    @classmethod
    def _validate_unique_keys(cls, assignments: Sequence[Assignment]) -> Sequence[Assignment]:
        for key, count in Counter(assignment.key for assignment in assignments).items():
            if count > 1:
                raise ValueError(f"the key '{key}' is used twice")
        return assignments

    @field_validator("events")
    @classmethod
    def _validate_events(cls, events: Any, info: ValidationInfo) -> Any:
        if "units" in info.data:
            _parse_plan_events(events, info.data["units"])
        return events

    @model_validator(mode="after")
    def _validate_references(self) -> Self:
        unit_keys, formation_keys = {unit.key for unit in self.units}, {unit.formation for unit in self.units}
        for formation in self.formations:
            if formation.key not in formation_keys:
                raise ValueError(f"no unit has the formation '{formation.key}'")
        assignments: list[Assignment] = [*self.units, *self.formations]
        for assignment in assignments:
            for order in (assignment, *(order for _, order in assignment.iter_follow_ups())):
                if order.support_unit is not None and order.support_unit not in unit_keys:
                    raise ValueError(
                        f"support_unit of '{assignment.key}': "
                        f"{format_unknown_name('unit', order.support_unit, sorted(unit_keys))}"
                    )
        return self


def _parse_plan_events(events: Any, units: Sequence[UnitPlan]) -> PlanEvents:
    formation_keys = tuple({unit.formation: None for unit in units if unit.formation is not None})
    parse = _parse_events_cached if isinstance(events, str) else parse_events
    return parse(events, tuple(unit.key for unit in units), formation_keys)


# A plan's events are parsed when it is validated, and again when a battle uses it.
_parse_events_cached = lru_cache(maxsize=1024)(parse_events)
