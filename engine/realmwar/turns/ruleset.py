"""The complete ruleset, composed of each subject's section, and the merging of overrides into a shipped one."""

from collections.abc import Mapping
from functools import cache, lru_cache
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from realmwar.battles.aftermath import TurnMoraleRules
from realmwar.battles.ruleset import CombatRules
from realmwar.campaign.ruleset import SYSTEM_NAMES, CampaignRules
from realmwar.core.errors import ErrorPath, ValidationError, ValidationIssue, format_unknown_name
from realmwar.core.schema import NameNormalizer, Schema, parse_schema
from realmwar.core.text import normalize_name
from realmwar.diplomacy.ruleset import DiplomacyRules
from realmwar.state.estimates import FogRules

BaseRulesetName = Annotated[Literal["confrontation", "campaign"], NameNormalizer]
BASE_RULESET_OVERRIDES: dict[str, dict[str, Any]] = {
    "confrontation": {},
    "campaign": {"campaign": {system: {"enabled": True} for system in SYSTEM_NAMES}},
}
"""The shipped rulesets, as overrides of the schema's defaults."""
REMOVED_MARKER = "removed"
"""The override value that removes a troop type, terrain or factor."""


class Ruleset(CombatRules):
    base: BaseRulesetName = "confrontation"
    """The shipped ruleset that the other values override."""
    diplomacy: DiplomacyRules = Field(default_factory=DiplomacyRules)
    morale: TurnMoraleRules = Field(default_factory=TurnMoraleRules)
    fog: FogRules = Field(default_factory=FogRules)
    campaign: CampaignRules = Field(default_factory=CampaignRules)

    @model_validator(mode="after")
    def _validate_campaign_names(self) -> Self:
        if issues := list(self.campaign.find_unknown_names(self.troop_types, self.terrains)):
            raise ValidationError(issues)
        return self

    def to_json_dict(self) -> dict[str, Any]:
        """Return every value as JSON data. Stored versions are complete, so a new default never changes a game."""
        return self.model_dump(mode="json")


class _BaseSelection(Schema):
    base: BaseRulesetName = "confrontation"


@cache
def get_base_ruleset(base: str = "confrontation") -> Ruleset:
    return apply_overrides(Ruleset(), BASE_RULESET_OVERRIDES[base] | {"base": base})


@lru_cache(maxsize=256)
def parse_stored_ruleset(text: str) -> Ruleset:
    """Parse `text`, the JSON of a stored ruleset version."""
    return Ruleset.model_validate_json(text)


def compose_ruleset(overrides: Mapping[str, Any], base_path: ErrorPath = ("rules",)) -> Ruleset:
    """Return the shipped ruleset that `overrides["base"]` names, with `overrides` applied.

    `overrides` is the `rules` mapping of a world file. `base_path` prefixes the paths of validation issues.
    """
    selection = parse_schema(
        _BaseSelection,
        {normalize_name(name): value for name, value in overrides.items() if normalize_name(name) == "base"},
        base_path,
    )
    return apply_overrides(get_base_ruleset(selection.base), overrides, base_path) if overrides else get_base_ruleset()


def apply_overrides(rules: Ruleset, overrides: Mapping[str, Any], base_path: ErrorPath = ("rules",)) -> Ruleset:
    """Return `rules` with `overrides` applied. Mappings are merged recursively; any other value is replaced."""
    return parse_schema(Ruleset, _merge_overrides(rules.to_json_dict(), overrides, base_path), base_path)


def _merge_overrides(values: Any, overrides: Any, path: ErrorPath) -> Any:
    if not isinstance(values, dict) or not isinstance(overrides, Mapping):
        return values if overrides is None and isinstance(values, dict) else overrides
    merged, seen_names = dict(values), set()
    for raw_name, value in overrides.items():
        name = str(normalize_name(raw_name))
        if name in seen_names:
            raise ValidationError([ValidationIssue((*path, name), "is given twice")])
        seen_names.add(name)
        if value != REMOVED_MARKER or isinstance(values.get(name), str) or "diplomacy" in (*path, name):
            merged[name] = _merge_overrides(values.get(name), value, (*path, name))
        elif name in values or _exists_in_base_ruleset((*path, name)):
            merged.pop(name, None)
        else:
            raise ValidationError([ValidationIssue((*path, name), format_unknown_name("name", name, values))])
    return merged


def _exists_in_base_ruleset(path: ErrorPath) -> bool:
    """Return whether the base ruleset has a value at `path`.

    Removing such a value twice is no error: an export marks it as removed, and can be synced back to the same game.
    """
    values: Any = {path[0]: get_base_ruleset().to_json_dict()}
    for segment in path:
        values = values.get(segment) if isinstance(values, dict) else None
    return values is not None


def export_overrides(rules: Ruleset) -> dict[str, Any]:
    """Return a world file's `rules` that reproduce `rules`: all values, and `REMOVED_MARKER` for removed ones."""
    return _mark_removed_keys(rules.to_json_dict(), get_base_ruleset(rules.base).to_json_dict())


def _mark_removed_keys(values: dict[str, Any], base: dict[str, Any]) -> dict[str, Any]:
    nested_keys = [
        name for name, value in values.items() if isinstance(value, dict) and isinstance(base.get(name), dict)
    ]
    removal_markers = {name: REMOVED_MARKER for name in base if name not in values}
    return values | {name: _mark_removed_keys(values[name], base[name]) for name in nested_keys} | removal_markers
