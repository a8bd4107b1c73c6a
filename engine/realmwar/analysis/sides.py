"""Side forming for a whole world. It is separate from `simulations` so that it can be imported without Numba."""

from typing import Any

from realmwar.diplomacy.parties import describe_sides
from realmwar.diplomacy.sides import form_confrontations
from realmwar.formats.world_files.pending import get_next_turn
from realmwar.turns.world import BattleContext, World, apply_first_turn_orders


def build_next_turn_context(world: World, secret: bytes) -> BattleContext:
    """Return the input of side forming for the next turn of `world`, with its pending orders but before any march."""
    return apply_first_turn_orders(world).build_battle_context(world.derive_region_seeds(secret, get_next_turn(world)))


def analyze_sides(world: World, secret: bytes) -> dict[str, Any]:
    """Return each region's confrontations and each realm's reason, as `realmwar sides --json` prints them."""
    context, rules = build_next_turn_context(world, secret), world.rules.diplomacy
    return {"regions": describe_sides(context, rules, form_confrontations(context, rules))}
