"""The result of a past turn, or of the open one, under another ruleset. Nothing is written."""

import hashlib
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from common.bulk import read_transaction
from realms.models import Game
from realmwar.analysis.result_diff import ResultDiff, diff_results
from realmwar.analysis.simulations import get_thread_count, simulate_odds
from realmwar.core.errors import NotFoundError
from realmwar.core.groups import sum_by_group
from realmwar.core.serialization import deserialize_value
from realmwar.diplomacy.relations import Relation
from realmwar.turns.digest import compute_turn_digest
from realmwar.turns.inputs import TurnInputs
from realmwar.turns.resolution import TurnResolution, compute_turn
from realmwar.turns.ruleset import Ruleset
from realmwar.turns.world import World, apply_turn_orders
from turns.models import Snapshot, Turn
from turns.queries.world import load_game_world, load_turn_orders

ODDS_RUNS = 100
MAX_ODDS_UNITS = 2_000
"""Odds are computed for the open turn's most significant differences, up to this total of units in their regions."""

RulesetTransform = Callable[[Ruleset], Ruleset]
"""Maps the ruleset of a turn to the ruleset to compare it with."""


class RulesetComparison(NamedTuple):
    summary: dict[str, Any]
    diffs: list[ResultDiff]


def compare_past_turn(game: Game, turn_number: int, transform: RulesetTransform) -> RulesetComparison:
    """Resolve the turn from its snapshot and with its own seeds, so that only `transform` can cause a difference."""
    snapshots = Snapshot.objects.filter(turn__in=game.turns.filter(number=turn_number, state=Turn.State.DONE))
    if (snapshot := snapshots.select_related("turn__ruleset").first()) is None:
        raise NotFoundError(f"the history of turn {turn_number} has been pruned or undone")
    inputs = deserialize_value(TurnInputs, bytes(snapshot.inputs))
    comparison, original_result, _ = _compare_inputs(
        inputs, _transform_inputs(inputs, transform), bytes(game.secret), turn_number
    )
    comparison.summary.update(
        version=snapshot.turn.ruleset.number, as_stored=compute_turn_digest(original_result) == snapshot.turn.digest
    )
    return comparison


def compare_open_turn(game: Game, transform: RulesetTransform) -> RulesetComparison:
    """Resolve the open turn with the orders submitted so far.

    The seeds are the same in every trial, and reveal nothing about the turn's real seeds.
    """
    with read_transaction():
        game = Game.objects.get(pk=game.pk)
        loaded = load_game_world(game)
        world, orders = loaded.world, load_turn_orders(game, game.open_turn, loaded.ids)
        if game.is_sealed:
            world = apply_turn_orders(world, load_turn_orders(game, game.open_turn - 1, loaded.ids))
    secret = hashlib.sha256(b"stand-in dice " + bytes(game.secret)).digest()
    inputs = TurnInputs(world, orders)
    comparison, original_result, revised_result = _compare_inputs(
        inputs, _transform_inputs(inputs, transform), secret, game.open_turn
    )
    comparison.summary.update(sealed=game.is_sealed)
    _add_odds(comparison.diffs, "before", original_result.pre_battle_world, secret)
    _add_odds(comparison.diffs, "after", revised_result.pre_battle_world, secret)
    return comparison


def _transform_inputs(inputs: TurnInputs, transform: RulesetTransform) -> TurnInputs:
    """A troop type or terrain that `transform` removes keeps its values from `inputs`."""
    old_rules, new_rules = inputs.world.rules, transform(inputs.world.rules)
    merged_sections = {
        "troop_types": old_rules.troop_types | new_rules.troop_types,
        "terrains": old_rules.terrains | new_rules.terrains,
    }
    return replace(inputs, world=replace(inputs.world, rules=new_rules.model_copy(update=merged_sections)))


def _compare_inputs(
    inputs: TurnInputs, revised_inputs: TurnInputs, secret: bytes, turn: int
) -> tuple[RulesetComparison, TurnResolution, TurnResolution]:
    original_result, revised_result = (
        compute_turn(variant.world, variant.orders, secret, turn, get_thread_count())
        for variant in (inputs, revised_inputs)
    )
    diffs = sorted(
        diff_results(original_result.battle_result, revised_result.battle_result, turn), key=lambda diff: diff.kind
    )
    summary = {
        "turn": turn,
        "battles": [len(original_result.battle_result.battles), len(revised_result.battle_result.battles)],
        "allied": [
            int((resolution.battle_result.battles.relation >= Relation.ALLIANCE).sum())
            for resolution in (original_result, revised_result)
        ],
        "lost": _sum_losses_by_realm(inputs.world, original_result, revised_result),
        "kinds": Counter(diff.kind.label for diff in diffs),
        "differs": bool(diffs) or compute_turn_digest(original_result) != compute_turn_digest(revised_result),
    }
    return RulesetComparison(summary, diffs), original_result, revised_result


def _sum_losses_by_realm(world: World, *resolutions: TurnResolution) -> dict[str, list[Any]]:
    """Return, by realm key, the realm's name followed by the men that it loses in each of `resolutions`."""
    realms, casualty_tables = world.realms, [resolution.battle_result.casualties for resolution in resolutions]
    losses = [
        sum_by_group(world.units.realm[table.unit], table.lost, len(realms)).tolist() for table in casualty_tables
    ]
    return {
        key: [name or key, *lost_men]
        for key, name, *lost_men in zip(realms.key, realms.name, *losses, strict=True)
        if any(lost_men)
    }


def _add_odds(diffs: list[ResultDiff], variant: str, world: World, secret: bytes) -> None:
    """Add win percentages to the first-wave battles of `variant` ("before" or "after") in `diffs`.

    One resolution says little about a battle's outcome, so each is simulated `ODDS_RUNS` times.
    """
    region_indices = np.array([diff.region for diff in diffs], np.int64)
    region_indices = region_indices[
        np.cumsum(np.bincount(world.units.region, minlength=len(world.regions))[region_indices]) <= MAX_ODDS_UNITS
    ]
    if not len(region_indices):
        return
    world = world.filter_units(np.isin(world.units.region, region_indices))
    odds_by_battle = {
        _build_battle_identity(confrontation["region"], confrontation): confrontation
        for confrontation in simulate_odds(world, secret, ODDS_RUNS)["confrontations"]
    }
    for diff in diffs[: len(region_indices)]:
        for battle in diff.details[variant]:
            if outcome_counts := odds_by_battle.get(_build_battle_identity(diff.details["region"], battle)):
                outcomes = ("attacker_wins", "defender_wins", "draws")
                battle["odds"] = {outcome: round(100 * outcome_counts[outcome] / ODDS_RUNS) for outcome in outcomes}


def _build_battle_identity(region_key: str, battle: dict[str, Any]) -> tuple[Any, ...]:
    return region_key, battle["forces"], frozenset(battle["attackers"]), frozenset(battle["defenders"])
