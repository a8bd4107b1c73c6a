"""Forms sides and estimates odds in a realm's fogged world, with random numbers that no real turn uses."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from realmwar.analysis.simulations import get_thread_count
from realmwar.battles.batch import BattleBatchInput, BattleSetups, Fighters
from realmwar.battles.odds import SimulationRuns, iter_run_batches, summarize_odds
from realmwar.battles.resolution import resolve_battles
from realmwar.core.groups import sum_by_group
from realmwar.core.table import BoolArray
from realmwar.diplomacy.parties import describe_sides
from realmwar.diplomacy.relations import Side
from realmwar.diplomacy.sides import Sides, form_confrontations
from realmwar.state.units import MAX_MEN, Units
from realmwar.turns.waves import build_battle_batch
from realmwar.turns.world import BattleContext, World

JsonObject = dict[str, Any]

_PREVIEW_SECRET = b"previews have dice of their own"
"""Changing this value changes the odds of every preview."""
SENSITIVITY_RUN_DIVISOR = 10
"""The odds against a weaker and a stronger enemy are estimated from the number of runs divided by this."""
MIN_SENSITIVITY_RUNS = 20


@dataclass(frozen=True)
class BattleForecast:
    world: World
    realm: int
    battle_context: BattleContext
    sides: Sides

    @classmethod
    def from_world(cls, world: World, realm: int, regions: BoolArray) -> "BattleForecast":
        context = world.build_battle_context(world.derive_region_seeds(_PREVIEW_SECRET))
        return cls(
            world, realm, context, form_confrontations(context, world.rules.diplomacy, regions[world.units.region])
        )

    def describe_regions(self, runs: int) -> list[JsonObject]:
        """Return each region's confrontations with their odds over `runs` runs, and each realm's reason."""
        regions = describe_sides(self.battle_context, self.world.rules.diplomacy, self.sides)
        odds = iter(self._estimate_odds(runs))
        return [
            {
                "confrontations": [confrontation | next(odds) for confrontation in region["confrontations"]],
                "realms": region["realms"],
            }
            for region in regions
        ]

    def _estimate_odds(self, runs: int) -> list[JsonObject]:
        members, confrontation_count = self.sides.members, len(self.sides.confrontations)
        if not confrontation_count:
            return []
        batch = build_battle_batch(self.battle_context, self.sides)
        is_own = self.battle_context.units.realm[members.unit] == self.realm
        own_side = np.full(confrontation_count, Side.NEUTRAL)
        own_side[members.confrontation[is_own]] = members.side[is_own]
        men = sum_by_group(
            members.confrontation * 2 + members.side,
            self.battle_context.units.men[members.unit],
            2 * confrontation_count,
        )
        opposing = members.side == 1 - own_side[members.confrontation]
        sensitivity_runs = min(runs, max(runs // SENSITIVITY_RUN_DIVISOR, MIN_SENSITIVITY_RUNS))
        extreme_odds = self._simulate_battles(
            _build_extreme_battles(batch, opposing, self.world.rules.fog.force_error), sensitivity_runs
        )
        return [
            {"attacker_men": attackers, "defender_men": defenders, "odds": odds}
            | {
                "yours": _describe_own_odds(
                    Side(own_side[row]), odds, extreme_odds[row], extreme_odds[confrontation_count + row]
                )
            }
            for row, (odds, (attackers, defenders)) in enumerate(
                zip(self._simulate_battles(batch, runs), men.reshape(-1, 2).tolist(), strict=True)
            )
        ]

    def _simulate_battles(self, batch: BattleBatchInput, runs: int) -> list[JsonObject]:
        rules = self.world.rules
        batches = [
            SimulationRuns.from_batch_output(
                run_batch, resolve_battles(run_batch, rules, record=False, threads=get_thread_count())
            )
            for run_batch in iter_run_batches(batch, runs)
        ]
        return summarize_odds(batches, runs)


def _build_extreme_battles(batch: BattleBatchInput, opposing: BoolArray, error: float) -> BattleBatchInput:
    """Return every battle twice: with the `opposing` fighters as weak as `error` allows, then as strong."""
    units, fighters, rows = batch.units, batch.fighters, batch.fighters.unit[opposing]
    weaker, stronger = (
        units.replace_rows(rows, men=np.clip(np.rint(units.men[rows] / (1 + relative_error)), 1, MAX_MEN))
        for relative_error in (error, -error)
    )
    stronger_fighters = fighters.replace_columns(
        battle=fighters.battle + len(batch.battles), unit=fighters.unit + len(units)
    )
    return replace(
        batch,
        units=Units.concatenate_rows([weaker, stronger]),
        battles=BattleSetups.concatenate_rows([batch.battles] * 2),
        fighters=Fighters.concatenate_rows([fighters, stronger_fighters]),
    )


def _describe_own_odds(side: Side, odds: JsonObject, weaker: JsonObject, stronger: JsonObject) -> JsonObject | None:
    if side == Side.NEUTRAL:
        return None

    def compute_win_rate(outcomes: JsonObject) -> float:
        return round(
            float(
                outcomes[f"{side.label}_wins"]
                / (outcomes["attacker_wins"] + outcomes["defender_wins"] + outcomes["draws"])
            ),
            4,
        )

    return {
        "side": side.label,
        "chance": compute_win_rate(odds),
        "chance_if_weaker": compute_win_rate(weaker),
        "chance_if_stronger": compute_win_rate(stronger),
        "loss": round(odds[f"{side.label}_loss"], 4),
    }
