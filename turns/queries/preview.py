"""Previews: the battles expected with a proposed change of stance, plan or relation, and without it.

The world is read only through `turns.queries.fog`, so a preview reveals nothing that the player's map does not.
"""

from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from battles.queries import get_realm_plans
from common.bulk import read_transaction
from diplomacy.queries import get_effective_relation
from realms.models import Game, Realm
from realms.queries.units import prefilter_by_keys
from realmwar.analysis.previews.odds import BattleForecast
from realmwar.analysis.previews.schemas import PreviewRequest
from realmwar.analysis.previews.sentences import describe_assumptions, format_region_summary
from realmwar.analysis.previews.worlds import apply_assumptions, apply_proposed_changes
from realmwar.battles.plans.standing import StandingPlans
from realmwar.core.errors import ValidationError, ValidationIssue
from realmwar.core.table import BoolArray, ObjectArray, to_bool_array, to_object_array
from realmwar.diplomacy.relations import Relation
from realmwar.diplomacy.treaties import get_notice_turns
from realmwar.turns.fog import FoggedWorld
from realmwar.turns.world import World
from turns.queries.fog import filter_visible_regions, load_visible_regions
from turns.queries.preview_campaign import describe_campaign_assumptions

JsonObject = dict[str, Any]

DEFAULT_RUNS = 1000
MIN_RUNS = 20
DEFAULT_UNIT_RUNS = 100_000
MAX_UNIT_RUNS = 1_000_000


def build_preview(realm: Realm, request: PreviewRequest) -> JsonObject:
    """Return the preview of `request`. The caller must have checked that its units belong to `realm`."""
    with read_transaction():
        game = Game.objects.get(pk=realm.game_id)
        fogged_world, requested_regions = _load_preview_world(game, realm, request)
        treaty_assumptions = list(_describe_treaty_assumptions(game, realm, request, fogged_world.world))
    baseline_world, unmatched_assumptions = apply_assumptions(fogged_world.world, request.suppose)
    changed_world = apply_proposed_changes(baseline_world, fogged_world.realm, request)
    is_in_scope = _match_keys(baseline_world.regions.key, request.regions) | (not request.regions)
    is_affected = is_in_scope & _find_affected_regions(baseline_world, changed_world, fogged_world.realm, request)
    is_evaluated = _match_keys(baseline_world.regions.key, requested_regions) | (
        is_affected if request.has_changes else is_in_scope
    )
    changed_forecast, baseline_forecast = (
        BattleForecast.from_world(changed_world, fogged_world.realm, is_evaluated),
        BattleForecast.from_world(baseline_world, fogged_world.realm, is_affected),
    )
    run_count = _choose_run_count(
        request.runs, len(changed_forecast.sides.members) + len(baseline_forecast.sides.members)
    )
    changed_regions, baseline_regions = (
        changed_forecast.describe_regions(run_count),
        baseline_forecast.describe_regions(run_count),
    )
    region_previews = [
        _build_region_preview(
            fogged_world,
            region_index,
            baseline_regions[region_index] if is_affected[region_index] else changed_regions[region_index],
            changed_regions[region_index],
        )
        for region_index in np.flatnonzero(is_evaluated).tolist()
        if baseline_world.regions.key[region_index] in requested_regions
        or changed_regions[region_index]["confrontations"]
        or baseline_regions[region_index]["confrontations"]
    ]
    return {
        "turn": game.open_turn,
        "runs": run_count,
        "assumptions": [
            *treaty_assumptions,
            *describe_assumptions(fogged_world, request, unmatched_assumptions, is_evaluated),
            *describe_campaign_assumptions(realm, changed_world, fogged_world.realm, changed_forecast.sides),
        ],
        "regions": sorted(region_previews, key=lambda preview: (not preview["changed"], preview["region"])),
    }


def _load_preview_world(game: Game, realm: Realm, request: PreviewRequest) -> tuple[FoggedWorld, set[str]]:
    """Return the part of the world that `request` needs, and the keys of the regions to show even without a battle."""
    referenced_keys = {key for _, key in request.list_region_references()}
    existing_keys = set(prefilter_by_keys(game.regions.all(), referenced_keys).values_list("key", flat=True))
    request.validate_references(realm.key, set(game.realms.values_list("key", flat=True)), existing_keys)
    unit_regions = prefilter_by_keys(realm.units.all(), request.unit_keys).values_list("region__key", flat=True)
    destinations = {force.move_to for force in request.suppose.forces if force.move_to}
    requested_regions = set(request.regions) or {
        *unit_regions,
        *destinations,
        *(unit.region for unit in request.suppose.units),
    }
    needs_all_regions = destinations or (
        not request.regions and (request.relations or request.stance_cap or not request.unit_keys)
    )
    visible_keys = filter_visible_regions(realm).values_list("key", flat=True) if needs_all_regions else ()
    fogged_world, saved_plans = (
        load_visible_regions(realm, {*requested_regions, *referenced_keys, *visible_keys}),
        get_realm_plans(game, realm),
    )
    plans = StandingPlans(
        np.full(len(saved_plans), fogged_world.realm),
        to_object_array(saved_plans),
        to_object_array(plan.text for plan in saved_plans.values()),
    )
    return replace(fogged_world, world=replace(fogged_world.world, plans=plans)), requested_regions


def _match_keys(keys: ObjectArray, requested_keys: Collection[str]) -> BoolArray:
    return to_bool_array(map(set(requested_keys).__contains__, keys))


def _find_affected_regions(
    baseline_world: World, changed_world: World, realm_index: int, request: PreviewRequest
) -> BoolArray:
    """Return, by region, whether a unit there has a new stance or plan, or two realms there have a new relation."""
    units, region_count = changed_world.units, len(changed_world.regions)

    def find_regions_of(unit_mask: BoolArray) -> BoolArray:
        return np.bincount(units.region[unit_mask], minlength=region_count) > 0

    old_stances, new_stances = (
        world.units.apply_stance_caps(world.realms.stance_cap).stance for world in (baseline_world, changed_world)
    )
    has_new_relation = (baseline_world.relations[realm_index] != changed_world.relations[realm_index])[units.realm]
    is_planned = _match_keys(units.key, [unit.key for unit in request.plan.units] if request.plan else ())
    return find_regions_of((old_stances != new_stances) | is_planned) | (
        find_regions_of(has_new_relation) & find_regions_of(units.realm == realm_index)
    )


def _choose_run_count(requested_runs: int | None, unit_count: int) -> int:
    run_count = requested_runs or min(max(DEFAULT_UNIT_RUNS // max(unit_count, 1), MIN_RUNS), DEFAULT_RUNS)
    if run_count * unit_count > MAX_UNIT_RUNS:
        workload = f"{run_count:,} runs of {unit_count:,} fighting units"
        message = f"{workload} are over the limit of {MAX_UNIT_RUNS:,} unit-runs"
        raise ValidationError([ValidationIssue(("runs",), f"{message}; ask for fewer runs, or name fewer regions")])
    return run_count


def _build_region_preview(
    fogged_world: FoggedWorld, region_index: int, baseline_forecast: JsonObject, changed_forecast: JsonObject
) -> JsonObject:
    regions, is_changed = (
        fogged_world.world.regions,
        baseline_forecast["confrontations"] != changed_forecast["confrontations"],
    )
    return {
        "region": regions.key[region_index],
        "name": regions.name[region_index] or regions.key[region_index],
        "changed": is_changed,
        "text": format_region_summary(
            fogged_world, region_index, baseline_forecast if is_changed else None, changed_forecast
        ),
        "before": baseline_forecast,
        "after": changed_forecast,
    }


def _describe_treaty_assumptions(game: Game, realm: Realm, request: PreviewRequest, world: World) -> Iterator[str]:
    realms_by_key = {
        other_realm.key: other_realm
        for other_realm in game.realms.filter(key__in=[change.other for change in request.relations])
    }
    for change in request.relations:
        other_realm = realms_by_key[change.other]
        current_relation = get_effective_relation(game, realm, other_realm, game.open_turn)
        proposed_relation = Relation.from_label(change.relation)
        if proposed_relation > current_relation:
            yield f"{other_realm} accepts your offer of {proposed_relation.label}."
        elif proposed_relation < current_relation and (
            notice_turns := get_notice_turns(current_relation, world.rules.diplomacy)
        ):
            yield (
                f"Your new relation with {other_realm}, {proposed_relation.label}, begins only in turn "
                f"{game.open_turn + notice_turns}, after notice; it is shown as if in force."
            )
