"""Selection of the computer-run armies for which the battlefield AI generates a plan."""

from dataclasses import replace

import numpy as np

from realmwar.battles.batch import BattleBatchInput
from realmwar.battles.battlefield import FEATURE_KIND_NAMES, Battlefields
from realmwar.battles.plans.ai import generate_plan
from realmwar.battles.ruleset import CombatRules
from realmwar.battles.troops import get_name_indices
from realmwar.core.groups import is_group_start, sum_by_group
from realmwar.core.table import NO_INDEX, BoolArray, to_bool_array
from realmwar.diplomacy.relations import Side


def add_computer_plans(batch: BattleBatchInput, is_computer: BoolArray, rules: CombatRules) -> BattleBatchInput:
    """Return `batch` with generated plans for the armies of the realms masked by `is_computer`.

    An army gets one only where the AI outperforms the default line: in defence, on land, near a strong point. An army
    that has a stored plan keeps it.
    """
    battles, fighters, ai_rules = batch.battles, batch.fighters, rules.battle.ai
    realm = batch.units.realm[fighters.unit]
    rows = np.flatnonzero(is_computer[realm] & (fighters.side == Side.DEFENDER) & (fighters.plan == NO_INDEX))
    if not len(rows) or rules.battle.model != "tactical":
        return batch
    fields = Battlefields(get_name_indices(battles.terrain, rules.terrains), battles.site, battles.features, rules)
    is_eligible_battle = _has_strong_point(fields, rules)[fields.field_indices] & ~battles.at_sea
    rows = rows[is_eligible_battle[fighters.battle[rows]]]
    rows = rows[np.lexsort((realm[rows], fighters.battle[rows]))]
    army_starts = np.flatnonzero(is_group_start(fighters.battle[rows]) | is_group_start(realm[rows]))

    plans, plan_indices = list(batch.plans), fighters.plan.copy()
    for army_rows in np.split(rows, army_starts[1:]):
        if ai_rules.least_units <= len(army_rows) <= ai_rules.most_units:
            battle_index = fighters.battle[army_rows[0]]
            army = batch.units.take_rows(fighters.unit[army_rows])
            features = fields.get_features(fields.field_indices[battle_index])
            plan = generate_plan(army, Side.DEFENDER, features, rules, int(battles.seed[battle_index]))
            if any(formation.feature for formation in plan.formations):
                plan_indices[army_rows] = len(plans)
                plans.append(plan)
    return replace(batch, fighters=fighters.replace_columns(plan=plan_indices), plans=tuple(plans))


def _has_strong_point(fields: Battlefields, rules: CombatRules) -> BoolArray:
    """Return whether each battlefield has a strong feature within `ai.strong_point_m` of the defenders' centre."""
    circles, max_distance_m = fields.circles, rules.battle.ai.strong_point_m
    is_strong = to_bool_array(
        rules.battle.features[kind].defence >= rules.battle.ai.strong_defence for kind in FEATURE_KIND_NAMES
    )[circles.kind]
    offset_y = circles.y - rules.battle.field.line_m
    is_near = circles.x * circles.x + offset_y * offset_y <= max_distance_m * max_distance_m
    return sum_by_group(circles.field, is_strong & is_near, len(fields.explicit_features)) > 0
