"""The sections of the ruleset that the battle models read."""

from typing import Self

from pydantic import Field, model_validator

from realmwar.battles.ruleset.battle import BattleRules
from realmwar.battles.ruleset.terrain import DEFAULT_TERRAINS, Terrain
from realmwar.battles.ruleset.troops import DEFAULT_TROOP_TYPES, Overrides, TroopType
from realmwar.core.errors import format_unknown_name
from realmwar.core.schema import RulesetKey, Schema

__all__ = ["CombatRules", "Overrides", "Terrain", "TroopType"]

MAX_TYPE_COUNT = 200


class CombatRules(Schema):
    battle: BattleRules = Field(default_factory=BattleRules)
    troop_types: dict[RulesetKey, TroopType] = Field(
        default_factory=lambda: {name: TroopType(**values) for name, values in DEFAULT_TROOP_TYPES.items()},
        min_length=1,
        max_length=MAX_TYPE_COUNT,
    )
    terrains: dict[RulesetKey, Terrain] = Field(
        default_factory=lambda: {name: Terrain(**values) for name, values in DEFAULT_TERRAINS.items()},
        min_length=1,
        max_length=MAX_TYPE_COUNT,
    )

    @model_validator(mode="after")
    def _validate_terrain_factors(self) -> Self:
        for name, troop_type in self.troop_types.items():
            for terrain in troop_type.terrain_factors:
                if terrain not in self.terrains:
                    message = format_unknown_name("terrain", terrain, self.terrains)
                    raise ValueError(f"troop_types.{name}.terrain_factors: {message}")
        return self
