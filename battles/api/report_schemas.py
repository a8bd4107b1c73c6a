"""Schemas of the library's battle reports, replays, sides and odds, shared by games, simulations and previews."""

from typing import Literal

from common.api.schemas import DocumentSchema
from realmwar.diplomacy.relations import RelationLabel, SideLabel
from realmwar.state.units import StanceLabel

TheatreLabel = Literal["land", "sea"]


class TableCellSchema(DocumentSchema):
    table: Literal["attack", "support"]
    row: RelationLabel
    columns: list[str]
    """Stances in the attack table, visible only to their own realm; a relation in the support table."""


class ReasonSchema(DocumentSchema):
    realm: str
    name: str
    side: SideLabel
    reason: str
    """A stable code, such as `attacks`, `support_table` or `enemy_on_side`."""
    text: str
    because_of: list[str]
    """The realms that determined this realm's choice."""
    units: list[str]
    """The units that triggered the attack."""
    cell: TableCellSchema | None


class StrengthSchema(DocumentSchema):
    men: int
    lost: int
    exact: bool
    """False where the numbers are estimates."""


class StrengthsSchema(DocumentSchema):
    attacker: StrengthSchema
    defender: StrengthSchema


class BattleSummarySchema(DocumentSchema):
    key: str
    turn: int
    region: str
    region_name: str
    terrain: str
    walls: int
    forces: TheatreLabel
    wave: int
    model: Literal["tactical", "strategic"]
    attackers: list[str]
    """The leader first."""
    defenders: list[str]
    winner: Literal["attacker", "defender", "draw"]
    decisive: bool
    ending: str
    minutes: int
    text: str
    sides: StrengthsSchema


class ReportUnitSchema(StrengthSchema):
    key: str
    name: str
    realm: str
    side: SideLabel
    type: str
    stance: StanceLabel | None
    """Null for another realm's unit, as is its morale."""
    morale: int | None
    fate: Literal["stood", "shaken", "withdrew", "routed", "destroyed"]
    started: bool
    """Whether its stance triggered the attack."""


class ArmySchema(StrengthSchema):
    realm: str
    side: SideLabel


class TimelineEntrySchema(DocumentSchema):
    minute: int
    kind: str
    unit: str | None
    other: str | None
    cause: str | None
    """Why a unit was shaken or routed."""
    order: str | None = None
    plan_event: str | None = None
    text: str


class BattleReportSchema(BattleSummarySchema):
    realms: list[ReasonSchema]
    """Every realm that was there, with why it took a side or none."""
    armies: list[ArmySchema]
    detailed: bool
    """False if the caller sent too few men to identify foreign units. There is then no timeline and no replay."""
    units: list[ReportUnitSchema]
    timeline: list[TimelineEntrySchema]


class FieldSizeSchema(DocumentSchema):
    width_m: int
    depth_m: int


class DrawnFeatureSchema(DocumentSchema):
    kind: str
    x: float
    y: float
    radius_m: float


class BlockSchema(DocumentSchema):
    key: str
    merged: list[str]
    """Other units that fought as part of it."""
    side: SideLabel
    men: int
    frontage_m: float
    depth_m: float


class FrameSchema(DocumentSchema):
    """Each list is in the order of the replay's units."""

    minute: int
    x: list[float]
    y: list[float]
    facing: list[int]
    """Degrees from the y axis towards the x axis."""
    state: list[str]
    fighting: list[bool]
    men: list[int]
    order: list[str | None]
    """Null for another realm's unit."""


class ReplaySchema(DocumentSchema):
    """In metres from the field's centre. The attacker comes from negative y."""

    field: FieldSizeSchema | None
    """Null, with no frames, for a battle of the strategic model or a report that is not detailed."""
    features: list[DrawnFeatureSchema]
    units: list[BlockSchema]
    frames: list[FrameSchema]


class OddsSchema(DocumentSchema):
    attacker_wins: int
    """A count of runs."""
    defender_wins: int
    draws: int
    attacker_interval: list[float]
    """The 95% interval for the chance of winning."""
    defender_interval: list[float]
    attacker_loss: float
    """The mean share of its men that the side loses."""
    defender_loss: float
    winner_loss_median: float | None
    loser_loss_median: float | None


class ConfrontationSchema(DocumentSchema):
    forces: TheatreLabel
    attackers: list[str]
    """The leader first, then the supporters in the order in which they joined."""
    defenders: list[str]
    units: list[str]


class SideChoiceSchema(ReasonSchema):
    forces: TheatreLabel
