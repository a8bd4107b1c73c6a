"""The request schema of a preview: the player's proposed changes, and assumptions about other realms."""

from collections.abc import Collection

from pydantic import Field, field_validator

from realmwar.battles.plans.standing import ArmyPlan
from realmwar.core.errors import ErrorPath, ValidationError, ValidationIssue, format_unknown_name
from realmwar.core.schema import Key, RulesetKey, Schema
from realmwar.diplomacy.relations import RelationLabel
from realmwar.state.units import MAX_MEN, StanceLabel

MAX_PREVIEW_RUNS = 10_000
MAX_PREVIEW_ITEMS = 10_000
MAX_ASSUMPTIONS = 100
_SELF_RELATION_ERROR = "a realm has no relation with itself"


class ProposedStance(Schema):
    key: Key
    stance: StanceLabel | None = None
    stance_cap: StanceLabel | None = None


class ProposedRelation(Schema):
    other: Key
    relation: RelationLabel


class AssumedForce(Schema):
    realm: Key
    region: Key | None = None
    """By default, every region."""
    unit: Key | None = None
    """By default, every unit."""
    stance: StanceLabel | None = None
    strength: float = Field(1, ge=0, le=100)
    """A factor applied to the estimate of its men. 0 assumes that it is gone."""
    move_to: Key | None = None
    """Assumes that it is in this region instead. This also works for the caller's own units."""


class AssumedUnit(Schema):
    realm: Key
    region: Key
    type: RulesetKey = "heavy_infantry"
    men: int = Field(ge=1, le=MAX_MEN)
    stance: StanceLabel = "normal"


class AssumedRelation(Schema):
    between: list[Key] = Field(min_length=2, max_length=2)
    relation: RelationLabel

    @field_validator("between")
    @classmethod
    def _require_distinct_realms(cls, between: list[str]) -> list[str]:
        if between[0] == between[1]:
            raise ValueError(_SELF_RELATION_ERROR)
        return between


class PreviewAssumptions(Schema):
    """Assumptions that apply both with and without the proposed changes."""

    forces: list[AssumedForce] = Field([], max_length=MAX_ASSUMPTIONS)
    units: list[AssumedUnit] = Field([], max_length=MAX_ASSUMPTIONS)
    """Units that are not visible, such as an enemy to test a plan against."""
    relations: list[AssumedRelation] = Field([], max_length=MAX_ASSUMPTIONS)


class PreviewRequest(Schema):
    """Without any proposed change, the preview shows the current outlook."""

    units: list[ProposedStance] = Field([], max_length=MAX_PREVIEW_ITEMS)
    stance_cap: StanceLabel | None = None
    """A cap for the whole realm."""
    relations: list[ProposedRelation] = Field([], max_length=MAX_ASSUMPTIONS)
    """Declarations or agreements, as if they were in force."""
    plan: ArmyPlan | None = None
    """A battle plan that replaces the stored plans that name any of its units. Captains cannot set it."""
    suppose: PreviewAssumptions = PreviewAssumptions()
    regions: list[Key] = Field([], max_length=MAX_PREVIEW_ITEMS)
    """The regions to preview. By default, those that the change could affect."""
    runs: int | None = Field(None, ge=1, le=MAX_PREVIEW_RUNS)
    """By default 1,000, or fewer where many units fight."""

    @property
    def has_changes(self) -> bool:
        return bool(self.units or self.relations or self.stance_cap or self.plan)

    @property
    def unit_keys(self) -> list[str]:
        """The keys of the caller's units whose stance or plan the request changes."""
        return [unit.key for unit in self.units] + [unit.key for unit in (self.plan.units if self.plan else ())]

    def list_region_references(self) -> list[tuple[ErrorPath, str]]:
        forces, units = list(enumerate(self.suppose.forces)), enumerate(self.suppose.units)
        return [
            *((("regions", index), key) for index, key in enumerate(self.regions)),
            *((("suppose", "forces", index, "region"), entry.region) for index, entry in forces if entry.region),
            *((("suppose", "forces", index, "move_to"), entry.move_to) for index, entry in forces if entry.move_to),
            *((("suppose", "units", index, "region"), entry.region) for index, entry in units),
        ]

    def list_realm_references(self) -> list[tuple[ErrorPath, str]]:
        return [
            *((("relations", index, "other"), entry.other) for index, entry in enumerate(self.relations)),
            *((("suppose", "forces", index, "realm"), entry.realm) for index, entry in enumerate(self.suppose.forces)),
            *((("suppose", "units", index, "realm"), entry.realm) for index, entry in enumerate(self.suppose.units)),
            *(
                (("suppose", "relations", index, "between"), key)
                for index, entry in enumerate(self.suppose.relations)
                for key in entry.between
            ),
        ]

    def validate_references(self, viewer: str, realms: Collection[str], regions: Collection[str]) -> None:
        """Reject unknown keys, and a relation of `viewer` with itself. `regions` may omit unreferenced keys."""
        issues = [
            ValidationIssue(path, format_unknown_name("realm", key, realms))
            for path, key in self.list_realm_references()
            if key not in realms
        ]
        issues += [
            ValidationIssue(path, format_unknown_name("region", key, ()))
            for path, key in self.list_region_references()
            if key not in regions
        ]
        issues += [
            ValidationIssue(("relations", index, "other"), _SELF_RELATION_ERROR)
            for index, entry in enumerate(self.relations)
            if entry.other == viewer
        ]
        if issues:
            raise ValidationError(issues)
