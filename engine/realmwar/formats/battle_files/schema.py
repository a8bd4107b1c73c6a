"""The schema of a battle file, format 1. It is one plan for both sides, in field coordinates."""

from typing import Annotated, Any, ClassVar, Literal

from pydantic import BeforeValidator, Field

from realmwar.battles.battlefield import FeatureList
from realmwar.battles.plans.key_points import ArmyOrder
from realmwar.battles.plans.schema import Plan, UnitPlan
from realmwar.battles.ruleset import Overrides
from realmwar.core.schema import Key, Name, NameNormalizer, RulesetKey
from realmwar.formats.world_files.schema import WORLD_FORMAT_VERSION, FormatVersion, Morale
from realmwar.state.geography import MAX_WALLS
from realmwar.state.units import AVERAGE_SKILL, MAX_MEN, MAX_SKILL, StanceLabel

MAX_BATTLE_UNITS = 20_000
FightingSide = Annotated[Literal["attacker", "defender"], NameNormalizer]


class BattleUnit(UnitPlan, Overrides):
    side: FightingSide
    type: RulesetKey = "heavy_infantry"
    men: int = Field(100, ge=1, le=MAX_MEN)
    stance: StanceLabel = "normal"
    """Determines its order if it is given none."""
    morale: Morale | None = None
    """By default, that of its type."""
    leader_skill: float = Field(AVERAGE_SKILL, ge=0, le=MAX_SKILL)


class BattleFile(Plan):
    in_field_coordinates: ClassVar[bool] = True

    format: FormatVersion = WORLD_FORMAT_VERSION
    name: Name = ""
    rules: dict[str, Any] | None = None
    """As in a world file."""
    terrain: RulesetKey = "plains"
    walls: int = Field(0, ge=0, le=MAX_WALLS)
    region: Key | None = None
    """Fight on the battlefield that a region with this key and terrain has."""
    features: FeatureList | None = None
    """With neither these nor a region, the ground is open."""
    ai: dict[FightingSide, Annotated[ArmyOrder, BeforeValidator(lambda order: order or {})]] = {}
    """The sides that the battlefield AI leads, each with its army's order."""
    units: tuple[BattleUnit, ...] = Field(max_length=MAX_BATTLE_UNITS)
