"""The results of the public functions. Each attribute has the name of its field in the commands' JSON."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from realmwar.api.world import GameWorld

FightingSideLabel = Literal["attacker", "defender"]
TheatreLabel = Literal["land", "sea"]


class ResultModel(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", arbitrary_types_allowed=True, defer_build=True)

    def to_dict(self) -> dict[str, Any]:
        """Return a new dict of JSON types, equal to what the matching command prints with `--json`."""
        return self.model_dump(mode="json", exclude_unset=True)


class DecidingCells(ResultModel):
    """The cells of a diplomacy table that decided a realm's side."""

    table: Literal["attack", "support"]
    row: str
    columns: list[str]


class RealmDecision(ResultModel):
    """The side that a realm took, and why."""

    realm: str
    name: str
    side: Literal["attacker", "defender", "neutral"]
    reason: str
    """A code, which `text` gives as a sentence."""
    text: str
    because_of: list[str]
    """The keys of the realms that the decision depended on."""
    units: list[str]
    """The keys of the units whose stance started the attack."""
    cell: DecidingCells | None


class ForceDecision(RealmDecision):
    """The decision of a realm's army or fleet in one region."""

    forces: TheatreLabel


class FormedConfrontation(ResultModel):
    attackers: list[str]
    """Realm keys with the leader first, as in `defenders`."""
    defenders: list[str]
    units: list[str]
    """The keys of the units that would fight."""
    forces: TheatreLabel


class RegionConfrontations(ResultModel):
    region: str
    name: str
    confrontations: list[FormedConfrontation]
    realms: list[ForceDecision]


class SidesResult(ResultModel):
    """The result of `form_sides`."""

    regions: list[RegionConfrontations]


class EstimatedOdds(ResultModel):
    """The outcomes of one confrontation over all runs."""

    region: str
    region_name: str
    forces: TheatreLabel
    attackers: list[str]
    defenders: list[str]
    attacker_wins: int
    """A number of runs, as are `defender_wins` and `draws`."""
    defender_wins: int
    draws: int
    attacker_interval: tuple[float, float]
    """The 95% confidence interval of the probability that the attackers win."""
    defender_interval: tuple[float, float]
    attacker_loss: float
    """The mean share of their men that the attackers lose, from 0 to 1."""
    defender_loss: float
    winner_loss_median: float | None
    """None if every run was a draw, as is `loser_loss_median`."""
    loser_loss_median: float | None


class OddsResult(ResultModel):
    """The result of `estimate_odds`."""

    runs: int
    seconds: float
    """The time spent in the battle engine. It is the only value that the seed does not determine."""
    unit_rounds: int
    """The work done: the number of rounds simulated, summed over all units and runs."""
    confrontations: list[EstimatedOdds]


class SideCasualties(ResultModel):
    men: int
    """At the start of the battle."""
    lost: int
    exact: bool
    """False for an estimate. The library's reports hide nothing, so it is always true in them."""


class ArmyCasualties(ResultModel):
    """One realm's totals in a battle."""

    realm: str
    side: FightingSideLabel
    men: int
    lost: int
    exact: bool


class FoughtUnit(ResultModel):
    """One unit's part in a battle."""

    key: str
    name: str
    realm: str
    side: FightingSideLabel
    type: str
    men: int
    """At the start of the battle."""
    lost: int
    exact: bool
    stance: str | None
    morale: int | None
    fate: str
    started: bool
    """Whether its stance started the attack."""


class BattleEvent(ResultModel):
    """An entry of a battle's timeline."""

    minute: int
    kind: str
    cause: str | None
    """Why a unit was shaken or routed."""
    order: str | None = None
    """Set if `kind` is "order"."""
    unit: str | None
    other: str | None
    """The key of the second unit involved."""
    plan_event: str | None = None
    """Set if `kind` is "plan_event"."""
    text: str


class FoughtBattle(ResultModel):
    """The report of one battle, with nothing hidden."""

    key: str
    turn: int
    region: str
    region_name: str
    terrain: str
    walls: int
    forces: TheatreLabel
    wave: int
    """The round of side forming within the turn, from 1."""
    model: str
    attackers: list[str]
    """Realm keys with the leader first, as in `defenders`."""
    defenders: list[str]
    winner: Literal["attacker", "defender", "draw"]
    decisive: bool
    ending: str
    minutes: int
    text: str
    """The outcome in one sentence."""
    sides: dict[FightingSideLabel, SideCasualties]
    realms: list[RealmDecision]
    detailed: bool
    armies: list[ArmyCasualties]
    units: list[FoughtUnit]
    timeline: list[BattleEvent]


class UnitAfterTurn(ResultModel):
    """A unit that existed at the start of the turn. `men` is 0 for one that no longer exists."""

    key: str
    men: int
    lost: int
    morale: int
    must_retreat: bool


class TurnBalance(ResultModel):
    """The change in a realm's men or money over a turn."""

    start: int
    gained: int
    lost: int
    end: int


class RealmReportEntry(ResultModel):
    section: str
    kind: str
    text: str
    failed: bool
    """Whether it reports an order that was not carried out."""
    region: str | None
    other: str | None
    """The key of the other realm involved."""
    subject: str | None
    """The key of the commander, unit or troop type that it is about."""
    men: int
    money: int
    figure: int
    """A number whose meaning depends on `kind`."""


class RealmTurnReport(ResultModel):
    """What one realm learns of a campaign turn. `to_dict()` is an item of `reports` in `realmwar report --json`."""

    turn: int
    realm: str
    name: str
    date: str
    regions: int
    """The number of regions that the realm owns after the turn."""
    men: TurnBalance
    money: TurnBalance | None
    """None if the ruleset has no economy."""
    entries: list[RealmReportEntry]


class TurnResult(ResultModel):
    """The result of `resolve_turn`. `to_dict()` holds `digest`, `battles` and `units`."""

    digest: str
    """A hash of the turn's outcome, equal on every machine and in a stored game."""
    battles: list[FoughtBattle]
    units: list[UnitAfterTurn]
    turn: int = Field(exclude=True)
    """The number of the turn that was resolved."""
    world: GameWorld = Field(exclude=True)
    """The world after the turn, to pass to the next call."""
    reports: dict[str, RealmTurnReport] = Field(exclude=True)
    """By realm key. Empty unless the ruleset enables a campaign system."""
