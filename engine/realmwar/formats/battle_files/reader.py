"""Reads and validates a battle file, and builds the battle engine's input from it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from realmwar.battles.batch import BattleBatchInput, BattleSetups, Fighters
from realmwar.battles.battlefield import Feature, build_battlefield
from realmwar.battles.plans.event_parser import parse_event_blocks
from realmwar.battles.plans.orders import OrderFields
from realmwar.battles.plans.schema import Assignment, UnitPlan
from realmwar.battles.ruleset import Overrides
from realmwar.battles.troops import make_blank_units
from realmwar.core import rng
from realmwar.core.errors import ErrorPath, ValidationError, ValidationIssue, format_unknown_name
from realmwar.core.schema import parse_schema
from realmwar.core.table import to_bool_array, to_float_array, to_int_array, to_object_array
from realmwar.diplomacy.relations import Side
from realmwar.formats.battle_files.schema import BattleFile, BattleUnit
from realmwar.formats.documents import Document, read_document
from realmwar.formats.references import ReferenceValidator
from realmwar.state.units import Stance, Units
from realmwar.turns.ruleset import Ruleset, compose_ruleset

EXAMPLES_DIRECTORY = Path(__file__).parent / "examples"


@dataclass(frozen=True)
class BattleScenario:
    file: BattleFile
    rules: Ruleset
    features: tuple[Feature, ...]

    def build_batch_input(self, seed: int) -> BattleBatchInput:
        """Return a batch of this one battle under the file's plan, which has no orders for the AI's units."""
        file, units = self.file, _build_units(self.file.units, self.rules)
        zero_indices = np.zeros(len(units), np.int64)
        return BattleBatchInput(
            units,
            BattleSetups(
                to_int_array([seed]),
                to_object_array([file.terrain]),
                to_int_array([file.walls]),
                to_bool_array([False]),
                to_object_array([self.features]),
            ),
            Fighters(
                zero_indices, units.realm, np.arange(len(units)), units.leader_skill, np.ones(len(units)), zero_indices
            ),
            (_apply_default_lines(file, self.rules.battle.field.line_m),),
        )


def _apply_default_lines(file: BattleFile, line_m: float) -> BattleFile:
    """Set `y` to its side's default line for each position with only `x`. The shared plan does not know the sides."""
    formation_sides = {unit.formation: unit.side for unit in file.units}

    def apply_default_line(assignment: Assignment, side: str) -> Assignment:
        if assignment.x is None or assignment.y is not None or assignment.feature is not None:
            return assignment
        return assignment.model_copy(update={"y": -line_m if side == "attacker" else line_m})

    units = tuple(apply_default_line(unit, unit.side) for unit in file.units)
    formations = tuple(apply_default_line(formation, formation_sides[formation.key]) for formation in file.formations)
    return file.model_copy(update={"units": units, "formations": formations})


def list_example_names() -> list[str]:
    return sorted(path.stem for path in EXAMPLES_DIRECTORY.glob("*.yaml"))


def find_battle_file(name: str) -> Path:
    """Return the path of the shipped example `name`, or `name` as a path if it exists or is no example."""
    is_example = name in list_example_names() and not Path(name).exists()
    return EXAMPLES_DIRECTORY / f"{name}.yaml" if is_example else Path(name)


def read_scenario(path: Path) -> BattleScenario:
    document = read_document(path)
    try:
        return parse_scenario(document)
    except ValidationError as error:
        raise ValidationError([_add_file_line(issue, document) for issue in error.issues], error.source) from None


def parse_scenario(document: Document) -> BattleScenario:
    with document.add_error_locations():
        file = parse_schema(BattleFile, document.data)
        rules, references = compose_ruleset(file.rules or {}), ReferenceValidator()
        if file.terrain not in rules.terrains:
            raise ValidationError(
                [ValidationIssue(("terrain",), format_unknown_name("terrain", file.terrain, rules.terrains))]
            )
        listed_features = () if file.features is None and file.region is None else file.features
        features = tuple(
            build_battlefield(file.terrain, int(rng.hash_keys([file.region or ""])[0]), listed_features, rules)
        )
        _check_units(file, rules, references)
        _check_features(file, [str(feature.key) for feature in features], references)
        _check_commands(file, references)
        _check_support(file, references)
        references.raise_if_invalid()
        return BattleScenario(file, rules, features)


def _add_file_line(issue: ValidationIssue, document: Document) -> ValidationIssue:
    """Add the file's line number to an issue in `events`, whose message counts lines or items within that field."""
    position_match = re.match(r"(line|item) (\d+)", issue.message)
    if issue.path != ("events",) or not position_match:
        return issue
    events, position = document.data["events"], int(position_match[2])
    if position_match[1] == "item":
        line = document.lines.get((id(events), position - 1))
        return replace(issue, hint=f"line {line}") if line else issue
    start_line = document.lines.get((id(document.data), "events"))
    if not start_line or not isinstance(events, str):
        return issue
    line, lines = start_line + position, Path(document.source).read_text("utf-8", errors="replace").splitlines()
    if "".join(lines[line - 1 : line]).strip() != events.splitlines()[position - 1].strip():
        return issue
    return replace(issue, hint=f"line {line}", message=f"their {issue.message}")


def _check_units(file: BattleFile, rules: Ruleset, references: ReferenceValidator) -> None:
    references.check_keys("units", "type", "troop type", [unit.type for unit in file.units], rules.troop_types)
    for side in ("attacker", "defender"):
        if all(unit.side != side for unit in file.units):
            references.add_issue(("units",), f"a battle needs a unit with the side {side}")
    for row, unit in enumerate(file.units):
        if unit.type in rules.troop_types and rules.troop_types[unit.type].naval:
            references.add_issue(("units", row, "type"), "ships fight no land battle; study them with `realmwar odds`")
        plan_fields = sorted(unit.model_fields_set & set(UnitPlan.model_fields) - {"key"})
        if unit.side in file.ai and plan_fields:
            references.add_issue(("units", row, plan_fields[0]), f"the AI leads the {unit.side}s, and decides this")


def _iter_assignments(file: BattleFile) -> Iterator[tuple[ErrorPath, Assignment, list[OrderFields]]]:
    """Yield each unit and formation, with its path in the file and all its orders."""
    sections: dict[str, tuple[Assignment, ...]] = {"units": file.units, "formations": file.formations}
    for section, assignments in sections.items():
        for row, assignment in enumerate(assignments):
            yield (section, row), assignment, [assignment, *(order for _, order in assignment.iter_follow_ups())]


def _check_features(file: BattleFile, keys: list[str], references: ReferenceValidator) -> None:
    feature_references: list[tuple[ErrorPath, str | None]] = [
        (("ai", side, "features"), key) for side, order in file.ai.items() for key in order.features
    ]
    for path, assignment, orders in _iter_assignments(file):
        feature_references += [(path, key) for key in (assignment.feature, *(order.to_feature for order in orders))]
    for path, key in feature_references:
        if key is not None and key not in keys:
            references.add_issue(path, format_unknown_name("feature", key, keys))
    for block in parse_event_blocks(file.events):
        if (key := block.values.get("to_feature")) is not None and key not in keys:
            references.add_issue(
                ("events",), str(block.make_error("to_feature", format_unknown_name("feature", key, keys)))
            )


def _check_support(file: BattleFile, references: ReferenceValidator) -> None:
    """Reject an order to support an enemy, which is possible because the file names the units of both sides."""
    unit_sides = {unit.key: unit.side for unit in file.units}
    formation_sides = {unit.formation: unit.side for unit in file.units}
    message_template = "support_unit must be a friend, but '{}' is an enemy"
    for path, assignment, orders in _iter_assignments(file):
        side = unit_sides[assignment.key] if isinstance(assignment, UnitPlan) else formation_sides[assignment.key]
        for supported_key in (order.support_unit for order in orders):
            if supported_key and unit_sides[supported_key] != side:
                references.add_issue(path, message_template.format(supported_key))
    blocks = (block for block in parse_event_blocks(file.events) if block.kind == "event_result")
    for block, result in zip(blocks, file.parsed_events.results, strict=True):
        side = unit_sides[result.unit] if result.unit else formation_sides[result.formation]
        if (supported_key := result.order.support_unit) and unit_sides[supported_key] != side:
            references.add_issue(
                ("events",), str(block.make_error("support_unit", message_template.format(supported_key)))
            )


def _check_commands(file: BattleFile, references: ReferenceValidator) -> None:
    """Reject orders for a formation with units of both sides, and events that name a unit that the AI leads."""
    sides: dict[str | None, set[str]] = {}
    for unit in file.units:
        sides.setdefault(unit.formation, set()).add(unit.side)
    events = file.parsed_events
    for name in dict.fromkeys(
        [entry.key for entry in file.formations] + [result.formation for result in events.results]
    ):
        if name is not None and len(sides[name]) > 1:
            references.add_issue(
                ("units",), f"the formation '{name}' has units of both sides; give each side's its own"
            )
    event_unit_keys = events.get_unit_keys()
    for unit in file.units:
        if unit.side in file.ai and unit.key in event_unit_keys:
            references.add_issue(("events",), f"'{unit.key}' is led by the AI, so events cannot name it")


def _build_units(entries: tuple[BattleUnit, ...], rules: Ruleset) -> Units:
    """Build the units table, in which a unit's realm index is its side."""
    keys, trait_names = to_object_array(entry.key for entry in entries), set(Overrides.model_fields)
    morale = to_int_array(
        rules.troop_types[entry.type].morale if entry.morale is None else entry.morale for entry in entries
    )
    return make_blank_units(
        keys,
        realm=to_int_array(Side.from_label(entry.side) for entry in entries),
        type=to_object_array(entry.type for entry in entries),
        men=to_int_array(entry.men for entry in entries),
        stance=to_int_array(Stance.from_label(entry.stance) for entry in entries),
        morale=morale,
        leader_skill=to_float_array(entry.leader_skill for entry in entries),
        overrides=to_object_array(
            entry.model_dump(include=trait_names, exclude_none=True) or None for entry in entries
        ),
    )
