"""Builds the two worlds that a preview compares: with the player's assumptions, and also with the proposed changes."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from realmwar.analysis.previews.schemas import AssumedForce, AssumedUnit, PreviewAssumptions, PreviewRequest
from realmwar.battles.plans.standing import ArmyPlan, StandingPlans, parse_stored_plan
from realmwar.core import rng
from realmwar.core.errors import ValidationError, ValidationIssue
from realmwar.core.table import BoolArray, to_bool_array, to_int_array, to_object_array
from realmwar.diplomacy.relations import Relation, RelationLabel
from realmwar.formats.documents import Document
from realmwar.formats.world_files.reader import parse_world
from realmwar.state.units import MAX_MEN, Stance, Units
from realmwar.turns.ruleset import export_overrides
from realmwar.turns.world import World


def apply_assumptions(world: World, assumptions: PreviewAssumptions) -> tuple[World, list[int]]:
    """Return `world` with `assumptions` applied, and the indices of the assumed forces that match no visible unit."""
    units, unmatched_indices = world.units, []
    for row, force in enumerate(assumptions.forces):
        if not (is_match := _match_units(world, force)).any():
            unmatched_indices.append(row)
        men = np.minimum(np.ceil(world.units.men[is_match] * force.strength), MAX_MEN)
        units = units.replace_rows(is_match, men=men) if "strength" in force.model_fields_set else units
        units = units.replace_rows(is_match, stance=Stance.from_label(force.stance)) if force.stance else units
        if force.move_to:
            units = units.replace_rows(is_match, region=world.regions.key.tolist().index(force.move_to))
    if assumptions.units:
        units = Units.concatenate_rows([units, _build_assumed_units(world, assumptions.units)])
    pairs = [(pair.between[0], pair.between[1], pair.relation) for pair in assumptions.relations]
    return _set_relations(replace(world, units=units), pairs), unmatched_indices


def apply_proposed_changes(world: World, realm: int, request: PreviewRequest) -> World:
    rows, units, realms = {key: row for row, key in enumerate(world.units.key.tolist())}, world.units, world.realms
    for field in ("stance", "stance_cap"):
        labels_by_row = {rows[change.key]: getattr(change, field) for change in request.units if change.key in rows}
        stances_by_row = {row: Stance.from_label(label) for row, label in labels_by_row.items() if label}
        units = units.replace_rows(to_int_array(stances_by_row), **{field: to_int_array(stances_by_row.values())})
    if request.stance_cap:
        realms = realms.replace_rows(to_int_array([realm]), stance_cap=Stance.from_label(request.stance_cap))
    pairs = [(realms.key[realm], change.other, change.relation) for change in request.relations]
    plans = _substitute_plan(world.plans, realm, request.plan) if request.plan else world.plans
    return _set_relations(replace(world, units=units, realms=realms, plans=plans), pairs)


def _substitute_plan(plans: StandingPlans, realm: int, plan: ArmyPlan) -> StandingPlans:
    """Return `plans` with `plan` instead of every plan that names one of its units."""
    unit_keys = {unit.key for unit in plan.units}
    is_kept = to_bool_array(
        unit_keys.isdisjoint(unit.key for unit in parse_stored_plan(text).units) for text in plans.text
    )
    return StandingPlans.concatenate_rows(
        [
            plans.take_rows(is_kept),
            StandingPlans(
                to_int_array([realm]), to_object_array(["on.trial"]), to_object_array([plan.to_canonical_json()])
            ),
        ]
    )


def _build_assumed_units(world: World, entries: Sequence[AssumedUnit]) -> Units:
    """Parse `entries` as a world file's units, to get the same defaults. Their keys have a dot, unlike any real key."""
    file = {
        "rules": export_overrides(world.rules),
        "realms": [{"key": key} for key in world.realms.key],
        "regions": [{"key": key} for key in world.regions.key],
        "units": [unit.model_dump() | {"key": str(row)} for row, unit in enumerate(entries)],
    }
    try:
        units = parse_world(Document(file)).units
    except ValidationError as error:
        raise ValidationError(
            [ValidationIssue(("suppose", *issue.path), issue.message) for issue in error.issues]
        ) from None
    keys = to_object_array(f"supposed.{row}" for row in range(len(units)))
    return units.replace_columns(key=keys, tag=rng.hash_keys(keys))


def _match_units(world: World, force: AssumedForce) -> BoolArray:
    units = world.units
    is_match: BoolArray = (world.realms.key == force.realm)[units.realm]
    if force.region:
        is_match &= (world.regions.key == force.region)[units.region]
    return is_match & (units.key == force.unit) if force.unit else is_match


def _set_relations(world: World, pairs: Sequence[tuple[str, str, RelationLabel]]) -> World:
    rows, relations = {key: row for row, key in enumerate(world.realms.key)}, world.relations.copy()
    for realm_key, other_key, relation in pairs:
        relations[rows[realm_key], rows[other_key]] = relations[rows[other_key], rows[realm_key]] = Relation.from_label(
            relation
        )
    return replace(world, relations=relations)
