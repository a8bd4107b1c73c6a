"""Battle batches for tests, built from short descriptions of two armies."""

from dataclasses import replace

import numpy as np

from realmwar.battles.batch import BattleBatchInput, BattleSetups, Fighters
from realmwar.battles.resolution import resolve_battles
from realmwar.battles.ruleset import CombatRules
from realmwar.battles.troops import make_blank_units
from realmwar.core import rng
from realmwar.core.table import NO_INDEX, to_float_array, to_int_array, to_object_array
from realmwar.state.units import Stance

RULES = CombatRules()


def make_rules(**overrides):
    """Return the default rules with `overrides` applied to `battle`. A dict is merged into the section of its name."""
    data = RULES.model_dump(mode="json")
    for name, value in overrides.items():
        data["battle"][name] = data["battle"][name] | value if isinstance(value, dict) else value
    return CombatRules.model_validate(data)


def make_army(count=1, type="heavy_infantry", men=200, **fields):
    return [{"type": type, "men": men, **fields} for _ in range(count)]


def make_mixed_army(**fields):
    return (
        make_army(4, **fields)
        + make_army(2, "light_infantry", **fields)
        + make_army(2, "archers", **fields)
        + make_army(1, "light_cavalry", 100, **fields)
        + make_army(1, "heavy_cavalry", 100, **fields)
    )


def make_batch(attackers, defenders, runs=1, seed=1, terrain="plains", walls=0, at_sea=False, features=(), site=0):
    """Return `runs` battles between the same armies. The unit keys are a0, a1, ... and d0, d1, ..."""
    rows = [dict(unit) for unit in attackers + defenders]
    keys = [f"a{index}" for index in range(len(attackers))] + [f"d{index}" for index in range(len(defenders))]
    sides = to_int_array([0] * len(attackers) + [1] * len(defenders))
    type_names = to_object_array(row.pop("type") for row in rows)
    morale = to_int_array(
        row.pop("morale", RULES.troop_types[type_name].morale) for row, type_name in zip(rows, type_names, strict=True)
    )
    skill = to_float_array(row.pop("skill", 5) for row in rows)
    prowess = to_float_array(row.pop("prowess", 1) for row in rows)
    units = make_blank_units(
        to_object_array(keys),
        realm=to_int_array(row.pop("realm", side) for row, side in zip(rows, sides, strict=True)),
        type=type_names,
        men=to_int_array(row.pop("men") for row in rows),
        stance=to_int_array(Stance.from_label(row.pop("stance", "normal")) for row in rows),
        morale=morale,
        overrides=to_object_array(row or None for row in rows),
    )
    battles = BattleSetups(
        seed=rng.derive_seeds(rng.derive_secret(seed), 0, map(str, range(runs))),
        terrain=to_object_array([terrain] * runs),
        walls=np.full(runs, walls),
        at_sea=np.full(runs, at_sea),
        features=to_object_array([features] * runs),
        site=np.full(runs, site),
    )
    unit_indices = np.tile(np.arange(len(rows)), runs)
    fighters = Fighters(
        battle=np.repeat(np.arange(runs), len(rows)),
        side=sides[unit_indices],
        unit=unit_indices,
        skill=skill[unit_indices],
        prowess=prowess[unit_indices],
    )
    return BattleBatchInput(units, battles, fighters)


def attach_plans(batch, plans_by_realm):
    """Return `batch` with the fighters of each realm in `plans_by_realm` following that realm's plan."""
    realms = list(plans_by_realm)
    plan_indices = to_int_array(realms.index(realm) if realm in realms else NO_INDEX for realm in batch.units.realm)
    fighters = batch.fighters.replace_columns(plan=plan_indices[batch.fighters.unit])
    return replace(batch, fighters=fighters, plans=tuple(plans_by_realm.values()))


def run_battles(attackers, defenders, runs=1, rules=RULES, record=False, **batch_options):
    return resolve_battles(make_batch(attackers, defenders, runs, **batch_options), rules, record=record)


def compute_win_rate(output, side=0):
    return float((output.results.winner == side).mean())
