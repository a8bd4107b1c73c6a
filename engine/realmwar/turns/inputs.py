"""The inputs of a turn, except for the game's secret. A turn's snapshot stores them by field name."""

from dataclasses import dataclass

from realmwar.turns.world import TurnOrders, World


@dataclass(frozen=True)
class TurnInputs:
    world: World
    orders: TurnOrders
