"""A game's pending state: orders, treaties that have not yet taken effect, and locks on stance caps.

Turn numbers are relative: turn 1 is the first that is resolved from the world. Column names match the model fields.
"""

from dataclasses import dataclass

from realmwar.core.table import IntArray, ObjectArray, Table

DECLARED, OFFERED, ACCEPTED = "declared", "offered", "accepted"
"""The values of a pending treaty's `state`."""


@dataclass(frozen=True)
class PendingUnitOrders(Table):
    unit: IntArray
    stance: IntArray
    turn: IntArray


@dataclass(frozen=True)
class PendingRealmCaps(Table):
    realm: IntArray
    stance: IntArray
    turn: IntArray


@dataclass(frozen=True)
class CapLocks(Table):
    """The caps that a game master has set, which a ruler cannot exceed. One of `realm` and `unit` is NO_INDEX."""

    realm: IntArray
    unit: IntArray
    stance: IntArray


@dataclass(frozen=True)
class PendingTreaties(Table):
    realm: IntArray
    other: IntArray
    number: IntArray
    relation: IntArray
    state: ObjectArray
    turn: IntArray
    """The turn in which it was made; 0 for any before turn 1."""
    effective_turn: IntArray
    """UNSET for an open offer."""
    last_turn: IntArray
    """UNSET for a declaration."""


@dataclass(frozen=True)
class PendingPlans(Table):
    realm: IntArray
    key: ObjectArray
    text: ObjectArray
    """Empty for an order to delete the plan."""
    turn: IntArray


@dataclass(frozen=True)
class PendingCampaignOrders(Table):
    realm: IntArray
    kind: ObjectArray
    subject: ObjectArray
    details: ObjectArray
    turn: IntArray


@dataclass(frozen=True)
class PendingState:
    treaties: PendingTreaties
    stances: PendingUnitOrders
    unit_caps: PendingUnitOrders
    realm_caps: PendingRealmCaps
    cap_locks: CapLocks
    plans: PendingPlans
    campaign_orders: PendingCampaignOrders
    next_turn: int = 1
    """The absolute number of relative turn 1, which selects its random numbers. A new stored game starts at 1."""
