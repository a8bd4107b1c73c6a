"""Builds a `World` from a world file."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from realmwar.battles.plans.standing import StandingPlans
from realmwar.battles.ruleset import Overrides, TroopType
from realmwar.core import rng
from realmwar.core.schema import parse_schema
from realmwar.core.table import NO_INDEX, IntArray, to_bool_array, to_float_array, to_int_array, to_object_array
from realmwar.diplomacy.relations import Relation, RelationMatrix, RelationPairs
from realmwar.formats.documents import Document
from realmwar.formats.references import ReferenceValidator
from realmwar.formats.world_files.campaign import apply_campaign_defaults, build_campaign
from realmwar.formats.world_files.directory_reader import read_world_document
from realmwar.formats.world_files.meta import serialize_meta
from realmwar.formats.world_files.pending import read_pending
from realmwar.formats.world_files.schema import (
    PlanEntry,
    RealmEntry,
    RegionEntry,
    RelationEntry,
    RouteEntry,
    UnitEntry,
    WorldFile,
)
from realmwar.state.geography import UNSET, Realms, Regions, Routes
from realmwar.state.units import Stance, Units
from realmwar.turns.battlefields import serialize_features
from realmwar.turns.ruleset import Ruleset, compose_ruleset
from realmwar.turns.world import World

KeyIndex = Mapping[str, int]

_STANCES_BY_LABEL = {stance.label: stance.value for stance in Stance}
_TRAIT_NAMES = frozenset(Overrides.model_fields)


def read_world(path: Path) -> World:
    return parse_world(read_world_document(path))


def parse_world(document: Document) -> World:
    """Build the world, or raise with the issues of the first stage that fails: schema, rules or references."""
    with document.add_error_locations():
        file = parse_schema(WorldFile, document.data)
        rules, references = compose_ruleset(file.rules or {}), ReferenceValidator()
        realm_indices = references.build_key_index("realms", [realm.key for realm in file.realms])
        region_indices = references.build_key_index("regions", [region.key for region in file.regions])
        unit_indices = references.build_key_index("units", [unit.key for unit in file.units])
        world = World(
            name=file.name,
            rules=rules,
            realms=_build_realms(file.realms, rules, references),
            relations=_build_relations(file.relations, len(file.realms), realm_indices, references),
            regions=_build_regions(file.regions, rules, realm_indices, references),
            routes=_build_routes(file.routes, region_indices, references),
            units=_build_units(file.units, rules, realm_indices, region_indices, references),
            campaign=build_campaign(file, rules, realm_indices, region_indices, references),
            plans=_build_plans(file.plans, realm_indices, references),
            pending=read_pending(file.pending, file.next_turn, realm_indices, unit_indices, references),
        )
        references.raise_if_invalid()
        return apply_campaign_defaults(world, file)


def _build_realms(entries: Sequence[RealmEntry], rules: Ruleset, references: ReferenceValidator) -> Realms:
    references.check_keys("realms", "profile", "profile", [entry.profile for entry in entries], rules.campaign.profiles)
    keys = to_object_array(entry.key for entry in entries)
    return Realms(
        key=keys,
        tag=rng.hash_keys(keys),
        name=to_object_array(entry.name for entry in entries),
        stance_cap=to_int_array(_STANCES_BY_LABEL[entry.stance_cap] for entry in entries),
        meta=to_object_array(serialize_meta(entry.meta) for entry in entries),
        treasury=to_int_array(UNSET if entry.treasury is None else entry.treasury for entry in entries),
        computer=to_bool_array(entry.computer for entry in entries),
        profile=to_object_array(entry.profile or "" for entry in entries),
    )


def _build_relations(
    entries: Sequence[RelationEntry], realm_count: int, realm_indices: KeyIndex, references: ReferenceValidator
) -> RelationMatrix:
    first_realm, second_realm = (
        references.resolve_keys(
            "relations", "between", "realm", [entry.between[end] for entry in entries], realm_indices
        )
        for end in (0, 1)
    )
    for row, entry in enumerate(entries):
        if entry.between[0] == entry.between[1]:
            references.add_issue(("relations", row, "between"), "a realm has no relation with itself")
    for row, first_row in references.find_duplicates(frozenset(entry.between) for entry in entries):
        if entries[row].relation != (relation := entries[first_row].relation):
            message = f"relations[{first_row}] already puts these two at {relation}; a pair has one relation"
            references.add_issue(("relations", row, "relation"), message)
    pairs = RelationPairs(
        first_realm, second_realm, to_int_array(Relation.from_label(entry.relation) for entry in entries)
    )
    return pairs.take_rows((first_realm != NO_INDEX) & (second_realm != NO_INDEX)).to_matrix(realm_count)


def _build_regions(
    entries: Sequence[RegionEntry], rules: Ruleset, realm_indices: KeyIndex, references: ReferenceValidator
) -> Regions:
    terrains = [entry.terrain for entry in entries]
    references.check_keys("regions", "terrain", "terrain", terrains, rules.terrains)
    return Regions(
        key=to_object_array(entry.key for entry in entries),
        name=to_object_array(entry.name for entry in entries),
        terrain=to_object_array(terrains),
        owner=references.resolve_keys("regions", "owner", "realm", [entry.owner for entry in entries], realm_indices),
        walls=to_int_array(entry.walls for entry in entries),
        x=to_float_array(entry.x for entry in entries),
        y=to_float_array(entry.y for entry in entries),
        features=to_object_array(serialize_features(entry.features) for entry in entries),
        revenue=to_int_array(UNSET if entry.revenue is None else entry.revenue for entry in entries),
        loyalty=to_int_array(entry.loyalty for entry in entries),
        devastation=to_int_array(entry.devastation for entry in entries),
        tribal=to_bool_array(entry.tribal for entry in entries),
        sacked_turns=to_int_array(entry.sacked_turns for entry in entries),
        siege_turns=to_int_array(entry.siege_turns for entry in entries),
        relief_failed=to_bool_array(entry.relief_failed for entry in entries),
        meta=to_object_array(serialize_meta(entry.meta) for entry in entries),
    )


def _build_routes(entries: Sequence[RouteEntry], region_indices: KeyIndex, references: ReferenceValidator) -> Routes:
    for row, entry in enumerate(entries):
        if entry.start == entry.end:
            references.add_issue(("routes", row, "to"), "a route must join two different regions")
    for row, first_row in references.find_duplicates(
        (frozenset((entry.start, entry.end)), entry.kind) for entry in entries
    ):
        references.add_issue(
            ("routes", row), f"duplicate of routes[{first_row}]; a route runs both ways, so list it once"
        )
    return Routes(
        start=references.resolve_keys("routes", "from", "region", [entry.start for entry in entries], region_indices),
        end=references.resolve_keys("routes", "to", "region", [entry.end for entry in entries], region_indices),
        by_sea=to_bool_array(entry.kind == "sea" for entry in entries),
        points=to_int_array(entry.points for entry in entries),
        attrition=to_int_array(entry.attrition for entry in entries),
    )


def _build_units(
    entries: Sequence[UnitEntry],
    rules: Ruleset,
    realm_indices: KeyIndex,
    region_indices: KeyIndex,
    references: ReferenceValidator,
) -> Units:
    keys, types = to_object_array(entry.key for entry in entries), [entry.type for entry in entries]
    references.check_keys("units", "type", "troop type", types, rules.troop_types)
    morale, full_morale = _build_morale_columns(entries, rules)
    return Units(
        key=keys,
        tag=rng.hash_keys(keys),
        name=to_object_array(entry.name for entry in entries),
        realm=references.resolve_keys("units", "realm", "realm", [entry.realm for entry in entries], realm_indices),
        region=references.resolve_keys(
            "units", "region", "region", [entry.region for entry in entries], region_indices
        ),
        type=to_object_array(types),
        men=to_int_array(entry.men for entry in entries),
        stance=to_int_array(_STANCES_BY_LABEL[entry.stance] for entry in entries),
        stance_cap=to_int_array(_STANCES_BY_LABEL[entry.stance_cap] for entry in entries),
        morale=morale,
        full_morale=full_morale,
        must_retreat=to_bool_array(entry.must_retreat for entry in entries),
        leader_skill=to_float_array(entry.leader_skill for entry in entries),
        overrides=to_object_array(map(_get_trait_overrides, entries)),
        captain=to_object_array(entry.captain for entry in entries),
        meta=to_object_array(serialize_meta(entry.meta) for entry in entries),
    )


def _build_plans(
    entries: Sequence[PlanEntry], realm_indices: KeyIndex, references: ReferenceValidator
) -> StandingPlans:
    """A plan can outlive its units, so its unit keys are not checked."""
    for row, first_row in references.find_duplicates((entry.realm, entry.key) for entry in entries):
        references.add_issue(("plans", row, "key"), f"duplicate key: plans[{first_row}], of the same realm, has it too")
    return StandingPlans(
        realm=references.resolve_keys("plans", "realm", "realm", [entry.realm for entry in entries], realm_indices),
        key=to_object_array(entry.key for entry in entries),
        text=to_object_array(entry.to_canonical_json() for entry in entries),
    )


def _build_morale_columns(entries: Sequence[UnitEntry], rules: Ruleset) -> tuple[IntArray, IntArray]:
    """Return each unit's `morale` and `full_morale`, with defaults from its troop type."""
    default_type = TroopType()
    type_morales = [rules.troop_types.get(entry.type, default_type).morale for entry in entries]
    morale = [
        type_morale if entry.morale is None else entry.morale
        for entry, type_morale in zip(entries, type_morales, strict=True)
    ]
    return to_int_array(morale), to_int_array(
        max(current_morale, type_morale) if entry.full_morale is None else entry.full_morale
        for entry, current_morale, type_morale in zip(entries, morale, type_morales, strict=True)
    )


def _get_trait_overrides(entry: UnitEntry) -> dict[str, Any] | None:
    trait_values = {name: getattr(entry, name) for name in sorted(_TRAIT_NAMES & entry.model_fields_set)}
    return {name: value for name, value in trait_values.items() if value is not None} or None
