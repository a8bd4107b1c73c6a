"""Splits a ruleset into the sections and grids of the editor, following its schema."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from common.admin.forms import FieldSpec
from common.field_labels import FieldPath, format_field_label, format_path_title
from common.json_schema import SchemaNode, get_resolved_schema
from realmwar.core.errors import ValidationError
from realmwar.core.schema import parse_schema
from realmwar.diplomacy.relations import Relation, Side
from realmwar.diplomacy.ruleset import SUPPORT_COLUMNS, DiplomacyRules
from realmwar.state.units import Stance
from realmwar.turns.ruleset import Ruleset
from rulesets.changes import ATTACK_TABLE_PATH, SUPPORT_TABLE_PATH, RulesetChange, RulesetTree, get_value_at_path

FieldGrid = dict[str, list[FieldSpec]]
"""The cells of a table, by row label."""

_EXCLUDED_PATHS = (("base",), ATTACK_TABLE_PATH, SUPPORT_TABLE_PATH)
"""`base` only names the defaults that a world file started from, and the two tables are edited as grids."""
_KEY_COLLECTIONS = {
    "terrain_factors": "terrains",
    "lands": "terrains",
    "troops": "troop_types",
    "recruits": "troop_types",
    "prowess": "troop_types",
}
"""For each mapping whose keys come from a collection, the name of that collection. The schema does not record it."""
_MAX_SECTION_DEPTH = 2


@dataclass
class RulesetSection:
    """The values on one page of the editor."""

    path: FieldPath
    specs: list[FieldSpec] = field(default_factory=list)
    members: "list[RulesetSection] | None" = None
    """None unless the section is a collection, such as the troop types, whose members can be added and removed."""
    description: str = ""
    is_member: bool = False

    @property
    def name(self) -> str:
        return ".".join(self.path)

    @property
    def label(self) -> str:
        return format_field_label(self.path[-1])

    @property
    def title(self) -> str:
        return format_path_title(self.path)

    def is_affected_by(self, change: RulesetChange) -> bool:
        if self.members is not None:
            return change.path[: len(self.path)] == self.path
        return any(spec.path[: len(change.path)] == change.path for spec in self.specs)


def build_sections(tree: RulesetTree) -> list[RulesetSection]:
    """Return the sections of `tree`, diplomacy first. A collection's members appear only in its `members`."""
    sections = _build_object_sections(tree, get_resolved_schema(Ruleset), ())
    return sorted(
        (section for section in sections if section.specs or section.members is not None),
        key=lambda section: section.path[:1] != ("diplomacy",),
    )


def flatten_sections(sections: list[RulesetSection]) -> list[RulesetSection]:
    """Return `sections` with each collection followed by its members."""
    return [section for parent in sections for section in (parent, *(parent.members or ()))]


def _build_object_sections(tree: RulesetTree, schema: SchemaNode, path: FieldPath) -> list[RulesetSection]:
    """Return the section of the object at `path`, followed by those of its nested objects and collections."""
    section, subsections = RulesetSection(path), []
    for name, child_schema in schema["properties"].items():
        child_path = (*path, name)
        if child_path in _EXCLUDED_PATHS:
            continue
        child_value, member_schema = get_value_at_path(tree, child_path), _get_member_schema(child_schema)
        if "properties" in child_schema and len(child_path) <= _MAX_SECTION_DEPTH and child_value is not None:
            subsections += _build_object_sections(tree, child_schema, child_path)
        elif "properties" in member_schema and "propertyNames" not in child_schema:
            members = [
                RulesetSection(member_path, list(_iter_field_specs(tree, member_schema, member_path)), is_member=True)
                for member_path in [(*child_path, key) for key in child_value]
            ]
            description = child_schema.get("description", "")
            subsections.append(RulesetSection(child_path, members=members, description=description))
        else:
            section.specs += _iter_field_specs(tree, child_schema, child_path, format_field_label(name))
    return [section, *subsections]


def _get_member_schema(schema: SchemaNode) -> SchemaNode:
    """Return the schema of a mapping's values, or {} if `schema` is not a mapping."""
    member_schema = schema.get("additionalProperties")
    return member_schema if isinstance(member_schema, dict) else {}


def _iter_field_specs(tree: RulesetTree, schema: SchemaNode, path: FieldPath, label: str = "") -> Iterator[FieldSpec]:
    """Yield a spec for each leaf at or under `path`. A list, or a mapping without known keys, is one JSON leaf."""
    value = get_value_at_path(tree, path)
    child_schemas = _get_child_schemas(tree, schema, path[-1], value) if isinstance(value, dict) else {}
    if not child_schemas:
        yield FieldSpec(path, schema, value, label)
    for index, (name, child_schema) in enumerate(child_schemas.items()):
        # A mapping's description is shown once, with its first value.
        parent_description = schema.get("description", "") if label and index == 0 else ""
        description = f"{parent_description} {child_schema.get('description', '')}".strip()
        child_label = f"{label}: {format_field_label(name)}".removeprefix(": ")
        yield from _iter_field_specs(tree, child_schema | {"description": description}, (*path, name), child_label)


def _get_child_schemas(
    tree: RulesetTree, schema: SchemaNode, field_name: str, mapping: dict[str, Any]
) -> dict[str, SchemaNode]:
    """Return the schema of each key that `mapping` can have, or {} if its keys are not known."""
    if "properties" in schema:
        return dict(schema["properties"])
    if keys := schema.get("propertyNames", {}).get("enum"):
        return {key: _get_member_schema(schema) | {"nullable": key not in mapping} for key in keys}
    if field_name in _KEY_COLLECTIONS:
        keys = [*tree[_KEY_COLLECTIONS[field_name]], *mapping]
        return dict.fromkeys(keys, _get_member_schema(schema) | {"nullable": True})
    return {}


def find_member_references(tree: Any, member_path: FieldPath, path: FieldPath = ()) -> Iterator[FieldPath]:
    """Yield the path of each mapping entry whose key is the terrain or troop type at `member_path`.

    These entries are copied and removed with the member. `path` is the position of `tree` in the ruleset.
    """
    for key, subtree in tree.items() if isinstance(tree, dict) else ():
        if path and (_KEY_COLLECTIONS.get(path[-1]), key) == member_path:
            yield (*path, key)
        yield from find_member_references(subtree, member_path, (*path, key))


def build_attack_grid(tree: RulesetTree) -> FieldGrid:
    def build_cell(relation: str, stance: str) -> FieldSpec:
        path, label = (*ATTACK_TABLE_PATH, relation, stance), f"{stance} units attack at {relation}"
        disabled_choices = {"true": _get_cell_error("attack", relation, stance)}
        value = get_value_at_path(tree, path)
        return FieldSpec(path, {"type": "boolean"}, value, label, disabled_choices=disabled_choices)

    relations = reversed(Relation.get_labels())
    return {relation: [build_cell(relation, stance) for stance in Stance.get_labels()] for relation in relations}


def build_support_grid(tree: RulesetTree) -> FieldGrid:
    def build_cell(row: str, column: str) -> FieldSpec:
        path, label = (*SUPPORT_TABLE_PATH, row, column), f"{row} to the defender, {column} to the attacker"
        disabled_choices = {side: _get_cell_error("support", row, column, side) for side in Side.get_labels()}
        value = get_value_at_path(tree, path)
        return FieldSpec(path, {"enum": Side.get_labels()}, value, label, disabled_choices=disabled_choices)

    return {row: [build_cell(row, column) for column in SUPPORT_COLUMNS] for row in reversed(Relation.get_labels())}


@cache
def _get_cell_error(table_name: str, row: str, column: str, side: str = "") -> str:
    """Return the validation message for enabling an attack cell or setting a support cell to `side`, or ""."""
    try:
        parse_schema(DiplomacyRules, {table_name: {row: {column: side} if side else [column]}})
    except ValidationError as error:
        return error.issues[0].message
    return ""
