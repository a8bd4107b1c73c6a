"""The parameters of morale, rout and pursuit in a tactical battle."""

from pydantic import Field

from realmwar.core.schema import Schema


class BattleMoraleRules(Schema):
    heavy_loss: float = Field(0.05, gt=0, le=10)
    """A unit takes a morale check on losing this share of its starting men in a short time."""
    pushed_m: float = Field(30, gt=0, le=1_000_000)
    """A unit takes a morale check on being pushed back this distance."""
    rear_strain: float = Field(1, ge=0, le=10)
    """The morale checks caused by the impact of a rear attack. A flank attack causes `flank_share` of this."""
    lasting_rear_strain: float = Field(0.2, ge=0, le=10)
    """The morale checks caused by each further minute of a rear attack."""
    charge_strain: float = Field(1, ge=0, le=10)
    """The morale checks caused by an incoming charge."""
    surrounded_strain: float = Field(0.17, ge=0, le=10)
    """The morale checks per minute for each multiple of its frontage by which a unit is more than surrounded."""
    losing_margin: float = Field(0.1, ge=0, le=1)
    """A side is losing when its effective strength, as a share of its starting men, is this far below the enemy's."""
    losing_strain: float = Field(0.35, ge=0, le=10)
    """The morale checks per minute for each unit of a losing side, times its deficit beyond `losing_margin`."""
    shaken_heart: float = Field(0.6, ge=0, le=1)
    """The weight of a shaken man in a side's effective strength."""
    weary_minutes: int = Field(90, ge=0, le=1000)
    """The minute from which `weary_strain` applies."""
    weary_strain: float = Field(0.25, ge=0, le=10)
    """The morale checks per minute after `weary_minutes`, times the share of effective strength lost by a side."""
    calm: float = Field(0.045, ge=0, le=1)
    """The fraction of a morale check by which accumulated strain decays each minute."""
    most_checks: int = Field(3, ge=1, le=10)
    """The maximum number of morale checks that a unit takes in one minute."""
    wear: float = Field(14, ge=0, le=100)
    """The morale that losing all its men would cost a unit: at 14, losing half costs seven points."""
    isolation: float = Field(0.88, ge=0, le=10)
    """The extra strain from losses and pushes on a unit that is its side's whole army.

    For a smaller unit, this is multiplied by the mean of its share of the army and that share's square root.
    """
    nearby_m: float = Field(100, ge=0, le=10_000)
    """The distance within which a unit's rout or destruction affects friendly units."""
    panic_reach: float = Field(0.03, ge=0, le=1)
    """On each flank, a rout affects as many men as the unit had, or this share of the army if that is more."""
    most_witnesses: float = Field(2.3, ge=1, le=6)
    """The maximum number of men that a rout affects on each flank, as a multiple of the routed unit's men."""
    friend_size: float = Field(0.5, ge=0, le=10)
    """A rout affects a friendly unit only if the routed unit started with this share of that unit's men."""
    leader_risk: float = Field(0.5, ge=0, le=10)
    """A leader's chance of dying, as a multiple of the share of his men lost."""
    shaken_attack: float = Field(5, ge=0, le=200)
    """Subtracted from a shaken unit's attack."""
    shaken_damage: float = Field(0.85, gt=0, le=1)
    """The factor on the damage that a shaken unit deals."""
    shaken_losses: float = Field(0.9, gt=0, le=1)
    """The factor on the damage that a shaken unit takes."""
    last_remnant: float = Field(0.02, ge=0.001, le=0.5)
    """A unit down to this share of its men is destroyed."""


class PursuitRules(Schema):
    damage: float = Field(13, ge=0, le=100)
    """The factor on the melee damage that a routed unit takes, in addition to that for a rear attack."""
    scattering: float = Field(0.2, ge=0, le=1)
    """The share by which `damage` falls each minute, as the routed unit scatters."""
    most_loss: float = Field(0.098, ge=0, le=1)
    """The maximum share of its men that a routed unit loses in a minute."""
    flight_pace: float = Field(1.1, ge=0.1, le=5)
    """The factor on a routed unit's speed."""
    cutting_minutes: int = Field(3, ge=0, le=60)
    """The minutes for which a unit pursues an enemy that it has routed, before it targets one that still stands."""
    minutes: int = Field(5, ge=0, le=120)
    """The minutes for which the winners pursue once the battle is decided."""
    most_minutes: int = Field(30, ge=0, le=120)
    """The maximum minutes for which murderous winners pursue."""
