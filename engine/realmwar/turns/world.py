"""A game's whole state as one immutable value, and the orders of a turn."""

from dataclasses import dataclass, field, replace

import numpy as np

from realmwar.battles.plans.standing import StandingPlans
from realmwar.campaign.context import TurnContext
from realmwar.campaign.orders.table import CampaignOrderTable
from realmwar.campaign.state import Campaign, Followers
from realmwar.campaign.turn_state import CampaignTurnState, UnitTurnState
from realmwar.core import rng
from realmwar.core.table import NO_INDEX, BoolArray, IntArray, Table, to_int_array
from realmwar.diplomacy.forces import SideFormingInput
from realmwar.diplomacy.relations import RelationMatrix
from realmwar.diplomacy.treaties import Treaties, apply_treaties
from realmwar.state.geography import Realms, Regions, Routes
from realmwar.state.units import Units
from realmwar.turns.pending import ACCEPTED, PendingState
from realmwar.turns.ruleset import Ruleset

FIRST_TURN = 1


@dataclass(frozen=True)
class BattleContext(SideFormingInput):
    """The input of side forming, plus the `world` from which battles read their rules and plans."""

    world: "World"


@dataclass(frozen=True)
class World:
    name: str
    rules: Ruleset
    realms: Realms
    relations: RelationMatrix
    regions: Regions
    routes: Routes
    units: Units
    campaign: Campaign = field(default_factory=Campaign)
    plans: StandingPlans = field(default_factory=StandingPlans.make_empty)
    pending: PendingState | None = None
    """Set only when reading or writing a world file. A stored game keeps this state in separate database rows."""

    def build_battle_context(self, seeds: IntArray) -> BattleContext:
        """Return the input of side forming and battles, with stance caps applied. `seeds` is indexed by region."""
        at_sea = np.zeros(len(self.units), np.bool_)
        for name, troop_type in self.rules.troop_types.items():
            if troop_type.naval:
                at_sea |= self.units.type == name
        units = self.units.apply_stance_caps(self.realms.stance_cap)
        return BattleContext(self.realms, self.regions, self.relations, units, at_sea, seeds, self)

    def derive_region_seeds(self, secret: bytes, turn: int = FIRST_TURN) -> IntArray:
        """Return each region's random seed for `turn`."""
        return rng.derive_seeds(secret, turn, self.regions.key)

    def filter_units(self, unit_mask: BoolArray) -> "World":
        """Return a copy that has only the units in `unit_mask`."""
        followers = self.campaign.followers.take_rows(unit_mask[self.campaign.followers.unit])
        followers = followers.replace_columns(unit=(np.cumsum(unit_mask) - 1)[followers.unit])
        campaign = replace(self.campaign, followers=followers)
        return replace(self, units=self.units.take_rows(unit_mask), campaign=campaign)

    def build_campaign_state(
        self, secret: bytes = b"", turn: int = FIRST_TURN, seeds: IntArray | None = None
    ) -> CampaignTurnState:
        """Return the state on which the campaign's phases run. The defaults suit queries that draw no random number."""
        rules, campaign = self.rules, self.campaign
        unit_state = UnitTurnState.from_units(self.units, rules).replace_rows(
            campaign.followers.unit, follows=campaign.followers.commander
        )
        context = TurnContext(
            rules=rules.campaign,
            combat=rules,
            diplomacy=rules.diplomacy,
            fog=rules.fog,
            regions=self.regions,
            routes=self.routes,
            turns_played=campaign.turns_played,
            secret=secret,
            turn=turn,
        )
        return CampaignTurnState(
            context=context,
            seeds=np.zeros(len(self.regions), np.int64) if seeds is None else seeds,
            realms=self.realms,
            relations=self.relations,
            regions=self.regions,
            units=self.units,
            unit_state=unit_state,
            commanders=campaign.commanders,
            garrisons=campaign.garrisons,
            spies=campaign.spies,
            levies=campaign.levies,
            hardship_tags=to_int_array([]),
        )

    def with_campaign_state(self, state: CampaignTurnState) -> "World":
        """Return a copy whose tables are those of `state`."""
        unit = np.flatnonzero(state.unit_state.follows != NO_INDEX)
        followers = Followers(unit, state.unit_state.follows[unit])
        campaign = Campaign(
            self.campaign.turns_played, state.commanders, followers, state.garrisons, state.spies, state.levies
        )
        return replace(
            self,
            realms=state.realms,
            relations=state.relations,
            regions=state.regions,
            units=state.units,
            campaign=campaign,
        )


@dataclass(frozen=True)
class StanceChanges(Table):
    unit: IntArray
    stance: IntArray


@dataclass(frozen=True)
class RealmCaps(Table):
    realm: IntArray
    stance: IntArray


@dataclass(frozen=True)
class TurnOrders:
    stances: StanceChanges = field(default_factory=StanceChanges.make_empty)
    treaties: Treaties = field(default_factory=Treaties.make_empty)
    unit_caps: StanceChanges = field(default_factory=StanceChanges.make_empty)
    realm_caps: RealmCaps = field(default_factory=RealmCaps.make_empty)
    commands: CampaignOrderTable = field(default_factory=CampaignOrderTable.make_empty)
    plans: StandingPlans = field(default_factory=StandingPlans.make_empty)


def apply_turn_orders(world: World, orders: TurnOrders) -> World:
    """Return `world` with the treaties, stances, stance caps and plans of `orders`. Campaign orders are not applied."""
    units = world.units.replace_rows(orders.stances.unit, stance=orders.stances.stance)
    return replace(
        world,
        realms=world.realms.replace_rows(orders.realm_caps.realm, stance_cap=orders.realm_caps.stance),
        relations=apply_treaties(world.relations, orders.treaties),
        units=units.replace_rows(orders.unit_caps.unit, stance_cap=orders.unit_caps.stance),
        plans=world.plans.apply_orders(orders.plans),
    )


def get_first_turn_orders(world: World) -> TurnOrders:
    """Return the orders in `world.pending` that a game created from the world would use in its first turn."""
    if (pending := world.pending) is None:
        return TurnOrders()
    treaties = pending.treaties.take_rows(pending.treaties.effective_turn == FIRST_TURN)
    stances = pending.stances.take_rows(pending.stances.turn == FIRST_TURN)
    unit_caps = pending.unit_caps.take_rows(pending.unit_caps.turn == FIRST_TURN)
    realm_caps = pending.realm_caps.take_rows(pending.realm_caps.turn == FIRST_TURN)
    campaign_orders = pending.campaign_orders.take_rows(pending.campaign_orders.turn == FIRST_TURN)
    plans = pending.plans.take_rows(pending.plans.turn == FIRST_TURN)
    return TurnOrders(
        stances=StanceChanges(stances.unit, stances.stance),
        treaties=Treaties(treaties.realm, treaties.other, treaties.relation, treaties.state == ACCEPTED),
        unit_caps=StanceChanges(unit_caps.unit, unit_caps.stance),
        realm_caps=RealmCaps(realm_caps.realm, realm_caps.stance),
        commands=CampaignOrderTable(
            campaign_orders.realm, campaign_orders.kind, campaign_orders.subject, campaign_orders.details
        ),
        plans=StandingPlans(plans.realm, plans.key, plans.text),
    )


def apply_first_turn_orders(world: World) -> World:
    """Return `world` with the relations, stances, stance caps and plans that its first turn would use."""
    return world if world.pending is None else apply_turn_orders(world, get_first_turn_orders(world))
