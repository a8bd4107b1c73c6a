"""The parameters of the tactical model. The kernel reads them under the same names."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from realmwar.battles.ruleset.ai import AiRules
from realmwar.battles.ruleset.morale import BattleMoraleRules, PursuitRules
from realmwar.battles.ruleset.strategic import StrategicRules
from realmwar.battles.ruleset.terrain import DEFAULT_FEATURE_KINDS, FeatureKind, FeatureLabel
from realmwar.core.schema import NameNormalizer, Schema


class FieldRules(Schema):
    depth_m: float = Field(1000, ge=200, le=10_000)
    """The distance between the two sides' edges of the field."""
    flank_m: float = Field(400, ge=10, le=10_000)
    """The width of the field beyond each end of the longer line."""
    line_m: float = Field(200, ge=0, le=4000)
    """The distance from the centre to each default line. An attacker's plan can start no nearer."""
    defender_zone_m: float = Field(0, ge=0, le=4000)
    """The minimum distance from the centre at which a defender's plan can start."""
    line_spacing_m: float = Field(30, ge=0, le=500)
    """The distance from the front line to the missile troops behind it, and from them to evasive units."""
    interval: float = Field(0.05, ge=0, le=2)
    """The space between neighbours in a line, as a share of their frontage."""
    overlap_m: float = Field(20, ge=1, le=100_000)
    """How far a line extends past each end of the enemy's before its units form deeper instead."""
    most_deepening: float = Field(2, ge=1, le=10)
    """The maximum factor on a unit's depth when its line would exceed `overlap_m`."""
    fortune: float = Field(0.3, ge=0, le=0.9)
    """The maximum deviation from 1 of the random factor on each side's damage and pushes, rolled once a battle."""
    walls_attack: float = Field(4, ge=0, le=100)
    """Added to the defenders' attack for each level of walls. Units do not charge against walls."""
    walls_shelter: float = Field(0.1, ge=0, le=10)
    """Damage to the defenders is divided by 1 plus this for each level of walls."""

    @model_validator(mode="after")
    def _validate_line_distances(self) -> Self:
        if max(self.line_m, self.defender_zone_m) >= self.depth_m / 2:
            raise ValueError("line_m and defender_zone_m must be under half of depth_m")
        return self


class MeleeRules(Schema):
    reach_m: float = Field(10, ge=1, le=100)
    """The distance within which enemies are in contact."""
    damage: float = Field(0.05, ge=0, le=10)
    """The number of unarmoured men that one man of the front rank kills in a minute."""
    margin_damage: float = Field(0.012, ge=0, le=1)
    """The share added to the winner's damage for each point of its margin."""
    push_m: float = Field(0.05, ge=0, le=10)
    """The distance pushed per point of margin, multiplied by the square of the pusher's depth and weight advantage."""
    most_push_m: float = Field(7, ge=0, le=100)
    """The maximum distance that a unit is pushed in a minute."""
    lap: float = Field(0.38, ge=0, le=1)
    """The share of the frontage that overlaps an enemy that wraps round it and deals damage."""
    most_overlap: float = Field(2.7, ge=0, le=10)
    """The maximum effective overlap, as a multiple of the enemy's frontage. A greater overlap surrounds the enemy."""
    rear_attack: float = Field(30, ge=0, le=200)
    """Added to the attack of a unit that strikes the rear."""
    rear_damage: float = Field(1.2, ge=0, le=10)
    """The share added to the damage of a unit that strikes the rear."""
    rear_hindrance: float = Field(0.7, ge=0, le=1)
    """The share of its own damage, and of its resistance to a charge, that a unit struck in the rear loses."""
    flank_share: float = Field(0.5, gt=0, lt=1)
    """The share of `rear_attack`, `rear_damage` and `rear_hindrance` that applies to a flank attack."""
    shock_frontage: float = Field(0.9, gt=0, le=10)
    """A unit with under this share of its enemy's frontage has weaker flank attacks, rear attacks and charges."""
    least_shock: float = Field(0.5, ge=0, le=1)
    """The minimum share of those effects that a unit narrower than `shock_frontage` keeps."""
    surprise_minutes: int = Field(2, ge=1, le=1000)
    """The minutes after which a unit with spare men has turned enough of them to meet a flank or rear attack."""
    regroup_minutes: int = Field(16, ge=1, le=20)
    """The interval at which units in a stationary melee close up on their opponents again."""
    wheel: float = Field(0.8, ge=0, le=10)
    """How far a unit in contact turns in a minute, as the tangent of the angle: 1 is 45 degrees."""
    height_attack: float = Field(5, ge=0, le=100)
    """Added to attack for each metre that a unit stands above its enemy."""
    most_height_attack: float = Field(10, ge=0, le=200)
    """The maximum attack bonus from `height_attack`."""
    skill_attack: float = Field(2, ge=0, le=20)
    """Added to attack for each point of the leader's skill above 5, and taken away for each below."""
    speed_escape: float = Field(1, ge=0, le=10)
    """Added to the margin of a unit that tries to break contact, for each metre a minute of speed advantage."""


class ChargeRules(Schema):
    run_up_m: float = Field(60, ge=1, le=1000)
    """The minimum distance that troops must advance toward the enemy to charge."""
    resistance: float = Field(10, ge=0, le=1000)
    """The margin that a charge needs to break through, for each rank of heavy infantry or its weight."""
    shaken_resistance: float = Field(0.3, ge=0, le=1)
    """The factor on `resistance` for a shaken unit."""
    counter_resistance: float = Field(60, ge=0, le=1000)
    """Added to the resistance of a unit that is itself charging."""
    trampling: float = Field(4, ge=0, le=100)
    """The extra damage of a charge that breaks through, in minutes of melee damage."""
    ride_on_m: float = Field(45, ge=0, le=500)
    """The distance that a charging unit continues after breaking through."""
    disorder_minutes: int = Field(1, ge=0, le=60)
    """The minutes for which a unit that a charge broke through can neither move nor turn."""


class MissileRules(Schema):
    damage: float = Field(0.025, ge=0, le=10)
    """The number of unarmoured men that one archer kills in a minute, at close range."""
    falloff: float = Field(0.5, ge=0, le=1)
    """The share of `damage` that is lost at full range."""
    armour_effect: float = Field(2, ge=0, le=10)
    """The factor on armour against missiles."""
    into_melee: float = Field(0.5, ge=0, le=1)
    """The factor on damage to a unit that is in melee with the shooter's side."""
    height_range: float = Field(0.015, ge=0, le=0.1)
    """The share added to range for each metre that the shooter stands above its target."""
    stand_off: float = Field(0.85, ge=0.1, le=1)
    """The share of their range at which missile troops halt."""
    concentration: float = Field(1.3, ge=1, le=100)
    """A unit over this many times the size of its target spreads its volley over the target's neighbours."""
    beaten_depth_m: float = Field(20, ge=1, le=1000)
    """The maximum distance beyond the target at which a spread volley still hits a neighbour."""


class OrderRules(Schema):
    engage_m: float = Field(60, ge=1, le=1000)
    """An advancing unit attacks an enemy within this distance."""
    look_minutes: int = Field(4, ge=1, le=10)
    """The interval at which a unit searches for a nearer enemy. It also does on losing its target or being attacked."""
    look_m: float = Field(100, ge=0, le=1000)
    """The distance marched after which a unit searches for a nearer enemy."""
    line_speed_m: float = Field(60, ge=1, le=1000)
    """Metres a minute at which the default line advances."""
    rush_pace: float = Field(1.25, ge=1, le=5)
    """A factor on the speed of a unit that rushes."""
    rush_attack: float = Field(11, ge=0, le=200)
    """Added to the attack of a rushing unit in the minute that it strikes."""
    defend_m: float = Field(120, ge=0, le=5000)
    """A defending unit attacks enemies within this distance of its post."""
    support_m: float = Field(400, ge=0, le=5000)
    """A supporting unit without a `support_unit` joins any melee within this distance."""


class BattleRules(Schema):
    model: Annotated[Literal["tactical", "strategic"], NameNormalizer] = "tactical"
    """The model that resolves land battles. Sea battles are always strategic."""
    breaking_share: float = Field(0.2, gt=0, le=1)
    """A side loses when under this share of its starting men still stand on the field."""
    decisive_loss: float = Field(0.5, ge=0, le=1)
    """A victory is decisive if the loser lost more than this share of its men."""
    time_limit_minutes: int = Field(240, ge=1, le=1000)
    """A battle that is undecided after this many minutes is a draw."""
    most_units: int = Field(2000, ge=1, le=20_000)
    """On a side with more units than this, similar units of a realm are merged for the battle."""
    frame_minutes: int = Field(2, ge=1, le=60)
    """The interval between two frames of a replay while units are moving."""
    still_frame_minutes: int = Field(8, ge=1, le=60)
    """The interval between two frames of a replay while few units are moving."""
    field: FieldRules = Field(default_factory=FieldRules)
    melee: MeleeRules = Field(default_factory=MeleeRules)
    charge: ChargeRules = Field(default_factory=ChargeRules)
    missiles: MissileRules = Field(default_factory=MissileRules)
    morale: BattleMoraleRules = Field(default_factory=BattleMoraleRules)
    pursuit: PursuitRules = Field(default_factory=PursuitRules)
    orders: OrderRules = Field(default_factory=OrderRules)
    features: dict[FeatureLabel, FeatureKind] = Field(
        default_factory=lambda: {name: FeatureKind(**values) for name, values in DEFAULT_FEATURE_KINDS.items()},
        min_length=len(DEFAULT_FEATURE_KINDS),
    )
    """The effects of each kind of feature on the units on it."""
    ai: AiRules = Field(default_factory=AiRules)
    strategic: StrategicRules = Field(default_factory=StrategicRules)
