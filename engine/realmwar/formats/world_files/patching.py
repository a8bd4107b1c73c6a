"""Applies a partial world file to a world.

The world is exported as a file, the patch is merged into it entry by entry, and the result is parsed like any other
file. So a patch can express all that a file can, and gets the same validation.
"""

import unicodedata
from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np

from realmwar.battles.ruleset import Overrides
from realmwar.core.errors import ValidationError, ValidationIssue, format_value
from realmwar.core.table import to_bool_array
from realmwar.core.text import normalize_name
from realmwar.formats.documents import Document
from realmwar.formats.world_files.reader import parse_world
from realmwar.formats.world_files.schema import SECTION_SCHEMAS
from realmwar.formats.world_files.writer import build_world_file
from realmwar.state.units import Units
from realmwar.turns.ruleset import Ruleset, apply_overrides, compose_ruleset, export_overrides
from realmwar.turns.world import World

EntryData = dict[str, Any]
IndexedEntries = list[tuple[int | None, Any]]
"""A list's entries, each with its index in the patch, or None if the patch does not contain it."""

IDENTITY_FIELDS = {
    "relations": ("between",),
    "routes": ("from", "to", "kind"),
    "plans": ("realm", "key"),
    "garrisons": ("realm", "region"),
    "spies": ("realm", "region"),
    "levies": ("realm", "region", "type"),
}
"""The fields that identify an entry, for each list whose entries are not identified by `key` alone."""

_PLAYER_CONTROLLED_FIELDS = ("stance", "stance_cap", "captain")
_SIMPLE_UPSERT_FIELDS = {"format", "name", "rules", "realms", "relations", "regions", "routes", "units"}
_UNIT_FIELDS = {field.name for field in fields(Units)} | set(Overrides.model_fields)
_UNREFERENCED_SECTIONS = ("relations", "routes", "units")


@dataclass(frozen=True)
class WorldPatch:
    data: Mapping[str, Any]
    """A partial world file. `remove` lists what to delete, by section: keys, or entries if the section has no keys."""
    is_replacement: bool = False
    """Whether each list in `data`, and the rules, replace the current ones instead of being merged into them."""
    is_export: bool = False
    """Whether `data` comes from an export of the same world."""

    @property
    def may_repeat_current_values(self) -> bool:
        """Whether a value may merely repeat the current one, in which case it should not override pending orders."""
        return self.is_replacement or self.is_export

    def get_entries(self, section: str) -> list[Any]:
        return _validate_list(self.data.get(section), (section,))

    def get_identities(self, section: str, field: str | None = None) -> set[Hashable]:
        """Return the identities of the entries in `section`, or of those that have `field`."""
        entries = (
            entry for entry in self.get_entries(section) if isinstance(entry, dict) and (not field or field in entry)
        )
        return {get_entry_identity(section, entry) for entry in entries}

    def get_removed_identities(self, section: str) -> set[Hashable]:
        return _parse_removals(self, []).get(section, set())

    def is_simple_upsert(self) -> bool:
        """Return whether the patch can be applied without loading the units that it does not name."""
        has_only_plain_units = all(
            isinstance(entry, dict) and entry.keys() <= _UNIT_FIELDS for entry in self.get_entries("units")
        )
        return not self.is_replacement and self.data.keys() <= _SIMPLE_UPSERT_FIELDS and has_only_plain_units


def get_entry_identity(section: str, entry: EntryData) -> Hashable:
    if section == "relations":
        return frozenset(map(_normalize_key, entry["between"])) if isinstance(entry.get("between"), list) else None
    if section == "routes":
        return frozenset((_normalize_key(entry.get("from")), _normalize_key(entry.get("to")))), normalize_name(
            str(entry.get("kind") or "land")
        )
    if section in IDENTITY_FIELDS:
        return tuple(_normalize_key(entry.get(name)) for name in IDENTITY_FIELDS[section])
    return _normalize_key(entry.get("key"))


def _normalize_key(value: object) -> str | None:
    return None if value is None else unicodedata.normalize("NFC", str(value).strip())


def apply_patch(world: World, patch: WorldPatch) -> World:
    """Return the patched world, or raise `ValidationError` with every issue, each at its path in the patch."""
    rules = _patch_rules(world.rules, patch)
    if not patch.is_simple_upsert():
        return _patch_as_file(world, patch, rules)
    # Units are most of a world, so only those that the patch names are exported and parsed.
    patched_keys = patch.get_identities("units")
    rows = np.flatnonzero(to_bool_array(key in patched_keys for key in world.units.key.tolist()))
    routes = world.routes.take_rows(slice(None if "routes" in patch.data else 0))
    partial_world = World(
        world.name, rules, world.realms, world.relations, world.regions, routes, world.units.take_rows(rows)
    )
    partial_world = _patch_as_file(partial_world, patch, rules)
    changed_units = partial_world.units.take_rows(slice(len(rows)))
    added_units = partial_world.units.take_rows(slice(len(rows), None))
    units = Units.concatenate_rows([world.units.replace_rows(rows, **changed_units.get_columns()), added_units])
    patched_fields = {
        name: getattr(partial_world, name) for name in patch.data.keys() - {"format", "units", "relations"}
    }
    return replace(world, **patched_fields, relations=partial_world.relations, units=units)


def _patch_rules(rules: Ruleset, patch: WorldPatch) -> Ruleset:
    if (overrides := patch.data.get("rules")) is None:
        return rules
    if not isinstance(overrides, dict):
        raise ValidationError(
            [ValidationIssue(("rules",), f"must be a mapping of fields, not {format_value(overrides)}")]
        )
    if patch.is_replacement:
        return compose_ruleset(overrides)
    patched_rules = apply_overrides(rules, overrides)
    if patched_rules.base != rules.base:
        raise ValidationError([ValidationIssue(("rules", "base"), "can change only when the rules are replaced whole")])
    return patched_rules


def _patch_as_file(world: World, patch: WorldPatch, rules: Ruleset) -> World:
    old_file, issues = build_world_file(world), list[ValidationIssue]()
    removed = _parse_removals(patch, issues)
    sections = {
        name: _merge_section(name, old_file.get(name, []), patch, removed.get(name, set()), issues)
        for name in SECTION_SCHEMAS
    }
    _remove_orphans(sections, {commander["key"] for commander in old_file.get("commanders", [])})
    patched_fields = {
        name: value for name, value in patch.data.items() if name not in SECTION_SCHEMAS and name != "remove"
    }
    other_fields = {name: value for name, value in (old_file | patched_fields).items() if value is not None}
    other_fields["rules"] = export_overrides(rules)
    try:
        result = _parse_merged_file(other_fields, sections)
    except ValidationError as error:
        issues += [*error.issues, *_find_reference_issues(other_fields, sections, error.issues)]
    if issues:
        raise ValidationError(sorted(dict.fromkeys(issues), key=_get_issue_sort_key))
    return replace(result, rules=rules)


def _validate_list(value: object, path: tuple[str, ...]) -> list[Any]:
    if not isinstance(value, list | None):
        raise ValidationError([ValidationIssue(path, f"must be a list, not {format_value(value)}")])
    return value or []


def _parse_removals(patch: WorldPatch, issues: list[ValidationIssue]) -> dict[str, set[Hashable]]:
    """Return the identities to remove, by section. A missing entry is not an error, so a request can be retried."""
    sections = patch.data.get("remove") or {}
    if not isinstance(sections, dict) or not sections.keys() <= SECTION_SCHEMAS.keys():
        raise ValidationError(
            [ValidationIssue(("remove",), f"must be a mapping of lists, among {', '.join(SECTION_SCHEMAS)}")]
        )
    removed = {}
    for section, items in sections.items():
        entries = [
            item if isinstance(item, dict) else {"key": item} for item in _validate_list(items, ("remove", section))
        ]
        identities = [get_entry_identity(section, entry) for entry in entries]
        patched_identities = patch.get_identities(section)
        issues += [
            ValidationIssue(("remove", section, row), "is both given and removed")
            for row, identity in enumerate(identities)
            if identity in patched_identities
        ]
        removed[section] = set(identities)
    return removed


def _merge_section(
    section: str, old_entries: list[EntryData], patch: WorldPatch, removed: set[Hashable], issues: list[ValidationIssue]
) -> IndexedEntries:
    """Merge the patch into the entries of `section`. Existing entries keep their order, and new ones follow."""
    if section not in patch.data and not removed:
        return [(None, entry) for entry in old_entries]
    old_by_identity = {get_entry_identity(section, entry): entry for entry in old_entries}
    is_replaced = patch.is_replacement and patch.data.get(section) is not None
    merged: dict[Hashable, tuple[int | None, Any]] = (
        {}
        if is_replaced
        else {identity: (None, entry) for identity, entry in old_by_identity.items() if identity not in removed}
    )
    field_names = {field.alias or name for name, field in SECTION_SCHEMAS[section].model_fields.items()}
    for row, entry in enumerate(patch.get_entries(section)):
        if not isinstance(entry, dict) or (identity := get_entry_identity(section, entry)) is None:
            merged[row] = row, entry
            continue
        old_entry = old_by_identity.get(identity, {})
        identity_values = {name: old_entry[name] for name in IDENTITY_FIELDS.get(section, ()) if name in old_entry}
        if is_replaced:
            old_entry = {name: old_entry[name] for name in _PLAYER_CONTROLLED_FIELDS if name in old_entry}
        values = old_entry | entry | identity_values
        values = {name: value for name, value in values.items() if value is not None or name not in field_names}
        first_row, earlier_values = merged.get(identity, (None, None))
        if first_row is None:
            merged[identity] = row, values
        elif section != "relations" or normalize_name(earlier_values.get("relation")) != normalize_name(
            values.get("relation")
        ):
            issues.append(ValidationIssue((section, row), f"duplicate of {section}[{first_row}]"))
    return list(merged.values())


def _remove_orphans(sections: dict[str, IndexedEntries], old_commanders: set[str]) -> None:
    """Remove the entries that refer to a removed realm or region, except units and entries that the patch contains.

    The units of a removed commander lose their `commander` field.
    """
    realms, regions = _collect_keys(sections["realms"]), _collect_keys(sections["regions"])

    def has_valid_references(entry: EntryData) -> bool:
        named_realms = {*entry.get("between", ()), entry.get("realm")} - {None}
        named_regions = {entry.get(name) for name in ("region", "from", "to")} - {None}
        return named_realms <= realms and named_regions <= regions

    for section in SECTION_SCHEMAS.keys() - {"realms", "regions", "units"}:
        sections[section] = [
            (patch_index, entry)
            for patch_index, entry in sections[section]
            if patch_index is not None or has_valid_references(entry)
        ]
    if removed_commanders := old_commanders - _collect_keys(sections["commanders"]):
        for _, unit in sections["units"]:
            if isinstance(unit, dict) and _normalize_key(unit.get("commander")) in removed_commanders:
                del unit["commander"]


def _collect_keys(indexed_entries: IndexedEntries) -> set[str | None]:
    return {_normalize_key(entry.get("key")) for _, entry in indexed_entries if isinstance(entry, dict)}


def _parse_merged_file(other_fields: EntryData, sections: dict[str, IndexedEntries]) -> World:
    lists = {name: [entry for _, entry in indexed_entries] for name, indexed_entries in sections.items()}
    try:
        return parse_world(Document(other_fields | lists))
    except ValidationError as error:
        raise ValidationError([_locate_in_patch(issue, sections) for issue in error.issues]) from None


def _locate_in_patch(issue: ValidationIssue, sections: dict[str, IndexedEntries]) -> ValidationIssue:
    """Convert the path of `issue` from the merged file to the patch."""
    match issue.path:
        case (str(section), int(row), *field_path) if section in sections:
            if (patch_index := sections[section][row][0]) is not None:
                return replace(issue, path=(section, patch_index, *field_path))
            return ValidationIssue((section,), f"one that stays in the game would have {issue.message}", issue.hint)
    return issue


def _find_reference_issues(
    other_fields: EntryData, sections: dict[str, IndexedEntries], known_issues: list[ValidationIssue]
) -> Iterator[ValidationIssue]:
    """Parse again without the malformed entries, because references are checked only if every entry is well formed."""
    invalid_paths = {issue.path[:2] for issue in known_issues}
    valid_sections = {
        name: [indexed_entry for indexed_entry in sections[name] if (name, indexed_entry[0]) not in invalid_paths]
        for name in _UNREFERENCED_SECTIONS
    }
    try:
        _parse_merged_file(other_fields, sections | valid_sections)
    except ValidationError as error:
        yield from error.issues


def _get_issue_sort_key(issue: ValidationIssue) -> list[tuple[int, str]]:
    return [(step, "") if isinstance(step, int) else (0, step) for step in issue.path]
