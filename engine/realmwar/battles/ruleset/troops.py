"""Troop types, and the traits that a single unit may override."""

from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import Field, create_model

from realmwar.core.schema import NameNormalizer, RulesetKey, Schema
from realmwar.state.units import MAX_MORALE

ArmLabel = Annotated[Literal["infantry", "missile", "cavalry", "heavy_cavalry"], NameNormalizer]


class TroopTraits(Schema):
    """The combat statistics of troops. The defaults are those of heavy infantry."""

    attack: float = Field(40, ge=0, le=1000)
    """Added to a roll of 0 to 100 to decide which unit holds the tactical advantage."""
    armour: float = Field(50, ge=0, le=1000)
    """Reduces damage taken: 100 halves it."""
    damage: float = Field(1, ge=0, le=100)
    """The melee damage of one man of the front rank, where a heavy infantryman's is 1."""
    weight: float = Field(1, ge=0.1, le=100)
    """One man's pushing force and resistance to damage, where a heavy infantryman's is 1."""
    speed_m: float = Field(60, ge=1, le=1000)
    """Metres a minute over open ground."""
    ranks: float = Field(8, ge=1, le=100)
    """The preferred number of ranks."""
    spacing_m: float = Field(1, ge=0.1, le=50)
    """The width of one file, and the depth of one rank."""
    charge: float = Field(0, ge=0, le=1000)
    """Added to attack in the minute that a charge strikes. Troops with 0 do not charge."""
    range_m: float = Field(0, ge=0, le=2000)
    """The missile range. Troops with 0 do not shoot."""
    missile_damage: float = Field(1, ge=0, le=100)
    """The missile damage of one man, where an archer's is 1."""
    ammunition: int = Field(20, ge=0, le=1000)
    """The minutes for which the troops can shoot."""
    strength: float = Field(1, ge=0, le=1000)
    """The value of one man in the strategic model, before the terrain's factor."""
    mobility: float = Field(1, ge=0.1, le=10)
    """Strategic speed, where standard troops have 1. It makes a victory more decisive and a defeat less so."""


class TroopType(TroopTraits):
    naval: bool = False
    """Whether the troops fight only at sea, rather than only on land."""
    arm: ArmLabel = "infantry"
    """Determines the troops' position in the default line, and their role for the battlefield AI."""
    morale: int = Field(7, ge=0, le=MAX_MORALE)
    """The default morale of a unit of this type."""
    cost: float = Field(10, gt=0, le=1_000_000)
    """The price of one man."""
    terrain_factors: dict[RulesetKey, Annotated[float, Field(ge=0, le=10)]] = {}
    """The factor on the troops' combat power on each terrain, in both models; 1 on a terrain that is not listed."""


def _build_optional_trait_fields() -> dict[str, Any]:
    return {
        name: (Annotated[field.annotation, *field.metadata] | None, Field(None, description=field.description))
        for name, field in TroopTraits.model_fields.items()
    }


if TYPE_CHECKING:

    class Overrides(Schema):
        """The fields of `TroopTraits`, all optional: the values in which one unit differs from its troop type."""

else:
    Overrides = create_model("Overrides", __base__=Schema, **_build_optional_trait_fields())


def _map_terrains(farmland: float, hills: float, forest: float, mountains: float, desert: float) -> dict[str, float]:
    return {"farmland": farmland, "hills": hills, "forest": forest, "mountains": mountains, "desert": desert}


# ruff: noqa: C408
# fmt: off
DEFAULT_TROOP_TYPES: dict[str, dict[str, Any]] = {
    "heavy_infantry": dict(
        morale=8, terrain_factors=_map_terrains(1, 0.9, 0.8, 0.7, 0.8),
    ),
    "light_infantry": dict(
        attack=30, armour=15, damage=0.9, speed_m=90, ranks=6, spacing_m=1.25, range_m=40, missile_damage=1.5,
        ammunition=4, strength=0.6, mobility=1.25, morale=6, cost=6,
        terrain_factors=_map_terrains(1.1, 1.4, 1.5, 1.6, 1),
    ),
    "archers": dict(
        arm="missile", attack=25, armour=10, damage=0.8, speed_m=75, ranks=5, spacing_m=1.25, range_m=180,
        strength=0.6, mobility=1.1, morale=6, cost=7, terrain_factors=_map_terrains(1, 1.2, 0.9, 1.2, 1),
    ),
    "light_cavalry": dict(
        arm="cavalry", attack=35, armour=20, damage=1.3, weight=1.5, speed_m=220, ranks=4, spacing_m=2, charge=20,
        strength=1.2, mobility=2, morale=7, cost=13, terrain_factors=_map_terrains(0.9, 0.8, 0.6, 0.5, 1),
    ),
    "heavy_cavalry": dict(
        arm="heavy_cavalry", attack=50, armour=60, damage=1.5, weight=1.7, speed_m=160, ranks=4, spacing_m=1.5,
        charge=45, strength=2.6, mobility=1.5, morale=8, cost=31,
        terrain_factors=_map_terrains(0.9, 0.7, 0.5, 0.4, 0.8),
    ),
    "camelry": dict(
        arm="cavalry", attack=35, armour=25, damage=1.3, weight=1.7, speed_m=150, ranks=4, spacing_m=2, charge=20,
        strength=1.2, mobility=1.6, morale=7, cost=14, terrain_factors=_map_terrains(0.9, 0.7, 0.5, 0.5, 1.6),
    ),
    "elephants": dict(
        arm="heavy_cavalry", attack=50, armour=50, damage=2.6, weight=2.8, speed_m=100, ranks=4, spacing_m=2, charge=60,
        strength=3.8, mobility=0.9, morale=6, cost=46, terrain_factors=_map_terrains(0.9, 0.7, 0.6, 0.4, 0.7),
    ),
    "engines": dict(
        arm="missile", attack=20, armour=15, damage=0.8, speed_m=30, ranks=4, spacing_m=2, range_m=350,
        missile_damage=1.5, ammunition=40, strength=0.4, mobility=0.6, morale=6, cost=12,
        terrain_factors=_map_terrains(1, 0.9, 0.6, 0.6, 0.9),
    ),
    "warships": dict(
        naval=True, mobility=3, cost=12,
    ),
}
# fmt: on
