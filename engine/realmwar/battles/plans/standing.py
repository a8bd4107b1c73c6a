"""The realms' stored plans, and the selection of the plan that each army follows in a battle."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Annotated, Any, Literal

import numpy as np
import orjson

from realmwar.battles.batch import BattleSetups, Fighters
from realmwar.battles.plans.schema import Plan
from realmwar.core import rng
from realmwar.core.groups import is_group_start, sum_by_group
from realmwar.core.schema import NameNormalizer
from realmwar.core.table import NO_INDEX, IntArray, ObjectArray, Table, to_int_array
from realmwar.diplomacy.relations import Side
from realmwar.state.units import Units

_TIE_BREAK_PURPOSE = 0


class ArmyPlan(Plan):
    side: Annotated[Literal["attacker", "defender"], NameNormalizer] | None = None
    """The side on which the plan applies. By default, both."""

    def to_canonical_json(self) -> str:
        """Return the stored form: JSON without default values, identical for equal plans."""
        values = self.model_dump(mode="json", include=set(ArmyPlan.model_fields), exclude_defaults=True)
        return orjson.dumps({"format": self.format} | values).decode()


@lru_cache(maxsize=4096)
def parse_stored_plan(text: str) -> ArmyPlan:
    return ArmyPlan.model_validate(orjson.loads(text))


@dataclass(frozen=True)
class StandingPlans(Table):
    realm: IntArray
    key: ObjectArray
    """Unique within the realm."""
    text: ObjectArray
    """The result of `ArmyPlan.to_canonical_json`."""

    def apply_orders(self, orders: "StandingPlans") -> "StandingPlans":
        """Return the plans with `orders` upserted by realm and key. An order with empty `text` deletes the plan."""
        if not len(orders):
            return self
        combined = StandingPlans.concatenate_rows([self, orders])
        last_rows = {plan_id: row for row, plan_id in enumerate(zip(combined.realm, combined.key, strict=True))}
        latest_plans = combined.take_rows(to_int_array(last_rows.values()))
        return latest_plans.take_rows(latest_plans.text != "")


def select_army_plans(
    plans: StandingPlans, units: Units, battles: BattleSetups, fighters: Fighters
) -> tuple[tuple[Plan, ...], IntArray]:
    """Select, for each realm in each battle, the one of its `plans` that covers the most of its men there.

    Return the selected plans, and each fighter's index into them or NO_INDEX.
    """
    plan_rows, fighter_rows = _match_plans_to_fighters(plans, units, fighters)
    realm_count = int(units.realm.max(initial=0)) + 1
    army_ids = fighters.battle * realm_count + units.realm[fighters.unit]
    # A candidate is a pair of an army and a plan.
    candidate_keys, candidate_indices = np.unique(army_ids[fighter_rows] * len(plans) + plan_rows, return_inverse=True)
    covered_men = sum_by_group(candidate_indices, units.men[fighters.unit[fighter_rows]], len(candidate_keys))
    candidate_armies, candidate_plans = np.divmod(candidate_keys, max(len(plans), 1))
    plan_tags = rng.hash_keys(plans.key)[candidate_plans]
    streams = rng.derive_stream(battles.seed[candidate_armies // realm_count], plan_tags)
    order = np.lexsort((rng.draw_bits(streams, 0, _TIE_BREAK_PURPOSE), -covered_men, candidate_armies))
    best_candidates = order[is_group_start(candidate_armies[order])]
    selected_rows, plan_indices = np.unique(candidate_plans[best_candidates], return_inverse=True)
    army_indices = np.searchsorted(candidate_armies[best_candidates], army_ids)
    has_plan = np.append(candidate_armies[best_candidates], NO_INDEX)[army_indices] == army_ids
    selected_plans = tuple(map(parse_stored_plan, plans.text[selected_rows]))
    return selected_plans, np.where(has_plan, np.append(plan_indices, NO_INDEX)[army_indices], NO_INDEX)


def _match_plans_to_fighters(plans: StandingPlans, units: Units, fighters: Fighters) -> tuple[IntArray, IntArray]:
    """Return the plan row and fighter row of each pair where the plan lists the unit and fits its realm and side."""
    if not len(plans):
        return to_int_array([]), to_int_array([])
    fighter_rows_by_key = {key: row for row, key in enumerate(units.key[fighters.unit].tolist())}
    documents: list[dict[str, Any]] = [orjson.loads(text) for text in plans.text]
    pairs = [
        (plan_row, fighter_rows_by_key[unit["key"]])
        for plan_row, document in enumerate(documents)
        for unit in document.get("units", ())
        if unit["key"] in fighter_rows_by_key
    ]
    plan_rows, fighter_rows = np.array(pairs, np.int64).reshape(-1, 2).T
    plan_sides = to_int_array(Side.from_label(document.get("side", "neutral")) for document in documents)[plan_rows]
    is_same_realm = plans.realm[plan_rows] == units.realm[fighters.unit[fighter_rows]]
    is_match = is_same_realm & (plan_sides != 1 - fighters.side[fighter_rows])
    return plan_rows[is_match], fighter_rows[is_match]
