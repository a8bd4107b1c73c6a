"""A plan's events: triggers, logic elements and results, validated against the plan's units and formations."""

import math
from collections.abc import Collection
from dataclasses import dataclass
from functools import lru_cache

from realmwar.battles.kernel.enums import ConditionType, LogicOperator
from realmwar.battles.plans.event_parser import EventBlock, parse_event_blocks
from realmwar.battles.plans.orders import MAX_METRES, ExplicitOrder
from realmwar.core.errors import ValidationError, format_unknown_name, format_value
from realmwar.core.schema import parse_schema, validate_key

KEYWORD_SUFFIXES = ("", "_2", "_3", "_4", "_5")
THRESHOLD_KEYWORDS = {
    ConditionType.UNIT_DESTROYED: "unit_destroyed_fraction",
    ConditionType.FORMATION_DESTROYED: "formation_destroyed_fraction",
    ConditionType.LINE_CROSSED: "line_crossed_y",
}
CONDITION_TYPES_BY_KEYWORD = {
    condition_type.label + suffix: condition_type
    for condition_type in (*THRESHOLD_KEYWORDS, ConditionType.UNIT_ENGAGED)
    for suffix in KEYWORD_SUFFIXES
}
INPUT_KEYWORDS = [f"input_{number}" for number in range(1, len(KEYWORD_SUFFIXES) + 1)]
ORDER_KEYWORDS = tuple(ExplicitOrder.model_fields)
KEYWORDS_BY_BLOCK_KIND = {
    "event_trigger": ["id", "logic", *CONDITION_TYPES_BY_KEYWORD, *THRESHOLD_KEYWORDS.values(), "minute_reached"],
    "event_logic": ["id", "type", *INPUT_KEYWORDS],
    "event_result": ["trigger_id", "command_unit", "command_formation", *ORDER_KEYWORDS],
}


@dataclass(frozen=True)
class EventCondition:
    """One input of an `EventElement`."""

    condition_type: ConditionType
    name: str
    """A unit key, a formation key or an element id, depending on `condition_type`."""
    threshold: float = 0


@dataclass(frozen=True)
class EventElement:
    """A trigger or a logic element: a boolean that combines `inputs` with `logic_operator`."""

    id: str
    logic_operator: LogicOperator
    inputs: list[EventCondition]

    @property
    def is_start_trigger(self) -> bool:
        """Whether the element is `minute_reached 0`, whose results apply before the first round."""
        return self.logic_operator != LogicOperator.NOT and self.inputs == [
            EventCondition(ConditionType.MINUTE_REACHED, "", 0)
        ]


@dataclass(frozen=True)
class EventResult:
    """An order for `unit` or `formation`, given whenever the element `trigger_id` changes from false to true."""

    trigger_id: str
    unit: str | None
    formation: str | None
    order: ExplicitOrder


@dataclass(frozen=True)
class PlanEvents:
    elements: list[EventElement]
    """In the order of evaluation: triggers, then logic elements as written."""
    results: list[EventResult]

    def get_unit_keys(self) -> set[str | None]:
        """Return the keys of all units that the events reference. The set can also contain None."""
        unit_condition_types = (ConditionType.UNIT_DESTROYED, ConditionType.LINE_CROSSED, ConditionType.UNIT_ENGAGED)
        condition_keys = (
            condition.name
            for element in self.elements
            for condition in element.inputs
            if condition.condition_type in unit_condition_types
        )
        return {*condition_keys, *(key for result in self.results for key in (result.unit, result.order.support_unit))}


@dataclass(frozen=True)
class EventNamespace:
    """The names that events may reference. Each field's name is also the noun in its error message."""

    unit: Collection[str]
    formation: Collection[str]
    id: Collection[str]


def parse_events(events: object, unit_keys: Collection[str], formation_keys: Collection[str]) -> PlanEvents:
    """Parse and validate `events`. Raise ValueError with the line or item number of the first error."""
    blocks = parse_event_blocks(events)
    for block in blocks:
        valid_keywords = KEYWORDS_BY_BLOCK_KIND[block.kind]
        for keyword in block.values:
            if keyword not in valid_keywords:
                message = format_unknown_name(f"keyword of an {block.kind}", keyword, valid_keywords)
                raise block.make_error(keyword, message)
    namespace = EventNamespace(unit_keys, formation_keys, _collect_element_ids(blocks))
    triggers = [_parse_trigger(block, namespace) for block in blocks if block.kind == "event_trigger"]
    logic_elements = [_parse_logic_element(block, namespace) for block in blocks if block.kind == "event_logic"]
    results = [_parse_result(block, namespace) for block in blocks if block.kind == "event_result"]
    return PlanEvents(triggers + logic_elements, results)


def _collect_element_ids(blocks: list[EventBlock]) -> list[str]:
    element_ids: list[str] = []
    for block in blocks:
        if block.kind != "event_result":
            element_id = _parse_key(block, "id")
            if element_id in element_ids:
                raise block.make_error("id", f"the id '{element_id}' is defined twice")
            element_ids.append(element_id)
    return element_ids


def _get_required_value(block: EventBlock, keyword: str) -> str:
    if keyword not in block.values:
        raise block.make_error(keyword, f"this {block.kind} needs {keyword}")
    return block.values[keyword]


def _parse_key(block: EventBlock, keyword: str) -> str:
    text = _get_required_value(block, keyword)
    try:
        return validate_key(text)
    except ValueError as error:
        raise block.make_error(keyword, str(error)) from None


def _parse_reference(block: EventBlock, keyword: str, category: str, namespace: EventNamespace) -> str:
    """Return the value of `keyword`, which must be in the field `category` of `namespace`."""
    name, valid_names = _parse_key(block, keyword), getattr(namespace, category)
    if name not in valid_names:
        raise block.make_error(keyword, format_unknown_name(category, name, valid_names))
    return name


def _parse_number(block: EventBlock, keyword: str, minimum: float, maximum: float) -> float:
    text = _get_required_value(block, keyword)
    try:
        number = float(text)
    except ValueError:
        number = math.nan
    if not minimum <= number <= maximum:
        raise block.make_error(
            keyword, f"{keyword} must be a number from {minimum:,} to {maximum:,}, not {format_value(text)}"
        )
    return number


def _parse_logic_operator(block: EventBlock, keyword: str) -> LogicOperator:
    label = block.values.get(keyword, "or").lower()
    if label not in LogicOperator.get_labels():
        raise block.make_error(
            keyword, format_unknown_name("logic", block.values[keyword], map(str.upper, LogicOperator.get_labels()))
        )
    return LogicOperator.from_label(label)


def _parse_threshold(block: EventBlock, condition_type: ConditionType) -> float:
    """Return the required y of a `line_crossed` condition. For any other, return its fraction, by default 1."""
    keyword = THRESHOLD_KEYWORDS.get(condition_type, "")
    if condition_type == ConditionType.LINE_CROSSED:
        return _parse_number(block, keyword, -MAX_METRES, MAX_METRES)
    return _parse_number(block, keyword, 0, 1) if keyword in block.values else 1


def _parse_trigger(block: EventBlock, namespace: EventNamespace) -> EventElement:
    inputs = []
    for keyword in block.values:
        if (condition_type := CONDITION_TYPES_BY_KEYWORD.get(keyword)) is not None:
            category = "formation" if condition_type == ConditionType.FORMATION_DESTROYED else "unit"
            name = _parse_reference(block, keyword, category, namespace)
            inputs.append(EventCondition(condition_type, name, _parse_threshold(block, condition_type)))
    for condition_type, keyword in THRESHOLD_KEYWORDS.items():
        if keyword in block.values and all(condition.condition_type != condition_type for condition in inputs):
            raise block.make_error(
                keyword, f"{keyword} goes with {condition_type.label}, which this event_trigger does not have"
            )
    if "minute_reached" in block.values:
        inputs.append(EventCondition(ConditionType.MINUTE_REACHED, "", _parse_number(block, "minute_reached", 0, 1000)))
    if not inputs:
        raise block.make_error(
            "", f"this event_trigger watches nothing: give one of {', '.join(ConditionType.get_labels()[:-1])}"
        )
    return EventElement(_parse_key(block, "id"), _parse_logic_operator(block, "logic"), inputs)


def _parse_logic_element(block: EventBlock, namespace: EventNamespace) -> EventElement:
    inputs = [
        EventCondition(ConditionType.ELEMENT, _parse_reference(block, keyword, "id", namespace))
        for keyword in INPUT_KEYWORDS
        if keyword in block.values
    ]
    if not inputs:
        raise block.make_error("", "this event_logic needs input_1")
    return EventElement(_parse_key(block, "id"), _parse_logic_operator(block, "type"), inputs)


@lru_cache(maxsize=256)
def _parse_order(*pairs: tuple[str, str]) -> ExplicitOrder:
    return parse_schema(ExplicitOrder, dict(pairs))


def _parse_result(block: EventBlock, namespace: EventNamespace) -> EventResult:
    if ("command_unit" in block.values) == ("command_formation" in block.values):
        raise block.make_error("", "this event_result needs either command_unit or command_formation")
    _get_required_value(block, "order")  # Raises if the keyword is missing.
    if "support_unit" in block.values:
        _parse_reference(block, "support_unit", "unit", namespace)
    try:
        order = _parse_order(*(pair for pair in block.values.items() if pair[0] in ORDER_KEYWORDS))
    except ValidationError as error:
        issue = error.issues[0]
        raise block.make_error(issue.location or "order", issue.message) from None
    trigger_id = _parse_reference(block, "trigger_id", "id", namespace)
    if "command_unit" in block.values:
        return EventResult(trigger_id, _parse_reference(block, "command_unit", "unit", namespace), None, order)
    return EventResult(trigger_id, None, _parse_reference(block, "command_formation", "formation", namespace), order)
