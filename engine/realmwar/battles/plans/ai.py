"""The battlefield AI, which generates an ordinary `Plan` from its own army and the battlefield's features alone."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import accumulate, cycle
from typing import Any, get_args

import numpy as np

from realmwar.battles.battlefield import Feature
from realmwar.battles.kernel.enums import BattleRollPurpose
from realmwar.battles.plans.events import INPUT_KEYWORDS, KEYWORD_SUFFIXES
from realmwar.battles.plans.key_points import (
    RESERVE_INDEX,
    ArmyOrder,
    KeyPoint,
    assign_key_points,
    close_line_gaps,
    rank_key_points,
)
from realmwar.battles.plans.orders import MAX_METRES, ORDERS_WITH_DESTINATION
from realmwar.battles.plans.schema import MAX_PLAN_UNITS, Plan
from realmwar.battles.ruleset import CombatRules
from realmwar.battles.ruleset.ai import AimLabel, AiTaskLabel, FieldHalfLabel
from realmwar.battles.ruleset.battle import BattleRules
from realmwar.battles.ruleset.troops import ArmLabel
from realmwar.battles.troops import TroopLookup
from realmwar.core import rng
from realmwar.state.units import Stance, Units

__all__ = ["ArmyOrder", "generate_plan"]

ADVANCE_ORDERS = ("advance", "advance_to")
ARM_LABELS, TASK_LABELS = (get_args(get_args(label_type)[0]) for label_type in (ArmLabel, AiTaskLabel))


@dataclass(frozen=True)
class ManoeuvreElement:
    """A group of units of one arm that share a key point and an order."""

    arm: ArmLabel
    unit_keys: list[str]
    key_point_roll: int
    """From 1 to 100."""
    task_roll: float
    """In [0, 1)."""
    missile_unit_keys: list[str] = field(default_factory=list)
    """The missile units that deploy behind the element."""


def generate_plan(
    army: Units, side: int, features: Sequence[Feature], rules: CombatRules, seed: int, order: ArmyOrder | None = None
) -> Plan:
    """Return a plan for `army`, one realm's units in a battle. It names the `MAX_PLAN_UNITS` largest non-evasive."""
    order, battle_rules = order or ArmyOrder(), rules.battle
    army = army.take_rows((army.stance != Stance.EVASIVE) & (army.men > 0))
    army = army.take_rows(np.lexsort((rng.derive_stream(seed, army.tag), -army.men))[:MAX_PLAN_UNITS])
    elements, aim = _build_elements(army, rules, seed), order.get_aim(side)
    frontages_m = _compute_frontages(army, elements, rules)
    points = rank_key_points(features, side, order, frontages_m[0] if elements else 1, battle_rules)
    rolls = [element.key_point_roll + battle_rules.ai.roll_modifiers.get(element.arm, 0) for element in elements]
    point_indices = assign_key_points(rolls, battle_rules.ai)
    # Reversed, so that each point gets the frontage of its first element.
    points = close_line_gaps(points, dict(reversed(list(zip(point_indices, frontages_m, strict=True)))))

    unit_keys_by_formation: dict[str, list[str]] = {}
    formations = []
    front_unit_keys = []
    for index, (element, point_index) in enumerate(zip(elements, point_indices, strict=True)):
        if point_index == RESERVE_INDEX:
            unit_keys_by_formation.setdefault("reserve", []).extend(element.unit_keys + element.missile_unit_keys)
            continue
        formation_key, point = f"{element.arm}-{index + 1}", points[point_index]
        setback_m = point_indices[:index].count(point_index) * battle_rules.orders.engage_m
        task = choose_task(element.arm, point, aim, element.task_roll, battle_rules)
        unit_keys_by_formation[formation_key] = element.unit_keys
        formations.append(_build_formation(formation_key, task, point, setback_m))
        front_unit_keys.append(element.unit_keys[len(element.unit_keys) // 2])
        if element.missile_unit_keys:
            missile_key, missile_task = f"{formation_key}-missile", task if task in ADVANCE_ORDERS else "support"
            unit_keys_by_formation[missile_key] = element.missile_unit_keys
            missile_setback_m = setback_m + battle_rules.field.line_spacing_m
            formations.append(_build_formation(missile_key, missile_task, point, missile_setback_m))

    waiting_formation_keys = [formation["key"] for formation in formations if formation["order"] != "advance"]
    has_reserve = RESERVE_INDEX in point_indices
    if has_reserve:
        formations.append({"key": "reserve", "x": 0, "y": battle_rules.ai.reserve_m, "column": True, "order": "defend"})
    units = [
        {"key": unit_key, "formation": formation_key}
        for formation_key, unit_keys in unit_keys_by_formation.items()
        for unit_key in unit_keys
    ]
    events = _format_events(front_unit_keys, waiting_formation_keys, has_reserve, aim, battle_rules)
    return Plan.model_validate({"units": units, "formations": formations, "events": events})


def _build_elements(army: Units, rules: CombatRules, seed: int) -> list[ManoeuvreElement]:
    """Split the infantry into up to `ai.elements` elements, and make one element of each cavalry arm.

    Missile units are attached to the infantry elements, or take their role in an army without infantry.
    """
    bits = rng.draw_bits(rng.derive_stream(seed, army.tag), np.array([[0], [1]]), BattleRollPurpose.KEY_POINT)
    key_point_rolls, task_rolls = (rng.to_bounded_int(bits[0], 100) + 1).tolist(), rng.to_unit_float(bits[1]).tolist()
    unit_keys = army.key.tolist()
    rows_by_arm: dict[ArmLabel, list[int]] = {arm: [] for arm in ARM_LABELS}
    for row, type_name in enumerate(army.type):
        rows_by_arm[rules.troop_types[type_name].arm].append(row)
    missile_rows = rows_by_arm.pop("missile") if rows_by_arm["infantry"] else []
    elements = []
    for arm, rows in rows_by_arm.items():
        element_count = min(len(rows), rules.battle.ai.elements if arm in ("infantry", "missile") else 1)
        for index, first_row in enumerate(rows[:element_count]):
            element_keys = [unit_keys[row] for row in rows[index::element_count]]
            elements.append(ManoeuvreElement(arm, element_keys, key_point_rolls[first_row], task_rolls[first_row]))
    for row, element in zip(missile_rows, cycle(element for element in elements if element.arm == "infantry")):
        element.missile_unit_keys.append(unit_keys[row])
    return elements


def _compute_frontages(army: Units, elements: list[ManoeuvreElement], rules: CombatRules) -> list[float]:
    """Return the frontage of each of `elements` in metres, including the intervals between its units."""
    troops = TroopLookup(army, rules)
    frontages_m = (
        army.men / troops.get_values("ranks") * troops.get_values("spacing_m") * (1 + rules.battle.field.interval)
    )
    frontages_by_key = dict(zip(army.key.tolist(), frontages_m.tolist(), strict=True))
    return [min(math.fsum(frontages_by_key[key] for key in element.unit_keys), MAX_METRES / 4) for element in elements]


def choose_task(arm: ArmLabel, point: KeyPoint, aim: AimLabel, roll: float, rules: BattleRules) -> str:
    """Return the order that `roll`, in [0, 1), selects by the weights in `rules.ai`; "defend" if all weights are 0."""
    field_half: FieldHalfLabel = "own" if point.y <= rules.field.depth_m / 2 else "enemy"
    ai = rules.ai
    weight_rows = (ai.by_point.get(point.kind), ai.by_half.get(field_half), ai.by_troops.get(arm), ai.by_aim.get(aim))
    cumulative_weights = list(
        accumulate(math.prod((weights or {}).get(task, 1) for weights in weight_rows) for task in TASK_LABELS)
    )
    threshold = roll * cumulative_weights[-1]
    return next(
        (task for task, weight in zip(TASK_LABELS, cumulative_weights, strict=True) if threshold < weight), "defend"
    )


def _build_formation(key: str, task: str, point: KeyPoint, setback_m: float) -> dict[str, Any]:
    """Return the fields of a `Formation` that starts `setback_m` behind `point`.

    That position is also its destination, so it marches there if its deployment zone ends short of it.
    """
    position: dict[str, Any] = (
        {"feature": point.feature, "y": 0 - setback_m} if point.feature else {"x": point.x, "y": point.y - setback_m}
    )
    formation = {"key": key, "order": task, "on_victory": "seek_enemy"} | position
    if task in ORDERS_WITH_DESTINATION:
        formation |= {f"to_{name}": value for name, value in position.items()}
    if task in ADVANCE_ORDERS:
        formation |= {"on_arrival": "seek_enemy", "on_enemy_near": "seek_enemy"}
    return formation


def _format_events(
    front_unit_keys: list[str], waiting_formation_keys: list[str], has_reserve: bool, aim: AimLabel, rules: BattleRules
) -> str:
    """Return event text that commits the reserve on contact, and the waiting formations after losses in the front.

    An army that attacks, or has no front units, instead commits its waiting formations at `ai.attack_minute`, and its
    reserve then at the latest.
    """
    loss_threshold_line = f"unit_destroyed_fraction {rules.ai.relief_fraction}\n"
    blocks = _format_trigger_blocks("joined", "unit_engaged", front_unit_keys, "")
    blocks += _format_trigger_blocks("pressed", "unit_destroyed", front_unit_keys, loss_threshold_line)
    trigger_ids = ["joined", "pressed"] if front_unit_keys else []
    if aim == "attack" or not front_unit_keys:
        blocks.append(f"event_trigger\nid time_to_attack\nminute_reached {rules.ai.attack_minute}\n")
        trigger_ids.append("time_to_attack")
    commands = [(trigger_id, "reserve") for trigger_id in trigger_ids if has_reserve]
    commands += [(trigger_ids[-1], formation_key) for formation_key in waiting_formation_keys]
    blocks += [
        f"event_result\ntrigger_id {trigger_id}\ncommand_formation {formation_key}\norder seek_enemy\n"
        for trigger_id, formation_key in commands
    ]
    return "\n".join(blocks)


def _format_trigger_blocks(event_id: str, condition: str, unit_keys: list[str], threshold_line: str) -> list[str]:
    """Return the blocks that make `event_id` true when the keyword `condition` holds for any of `unit_keys`."""
    chunk_size = len(KEYWORD_SUFFIXES)
    chunks = [unit_keys[start : start + chunk_size] for start in range(0, len(unit_keys), chunk_size)]
    trigger_ids = [event_id] if len(chunks) == 1 else [f"{event_id}_{index + 1}" for index in range(len(chunks))]
    blocks = [
        f"event_trigger\nid {trigger_id}\n{threshold_line}"
        + "".join(f"{condition}{suffix} {key}\n" for suffix, key in zip(KEYWORD_SUFFIXES, chunk, strict=False))
        for trigger_id, chunk in zip(trigger_ids, chunks, strict=True)
    ]
    if len(chunks) > 1:
        inputs = zip(INPUT_KEYWORDS, trigger_ids, strict=False)
        input_lines = "".join(f"{keyword} {trigger_id}\n" for keyword, trigger_id in inputs)
        blocks.append(f"event_logic\nid {event_id}\n{input_lines}")
    return blocks
