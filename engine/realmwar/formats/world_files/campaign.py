"""Builds a `Campaign` from the campaign lists of a world file."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from realmwar.campaign.state import (
    RATING_NAMES,
    SEA_STEP_PREFIX,
    Campaign,
    Commanders,
    Fallback,
    Followers,
    Garrisons,
    Levies,
    Spies,
    SpyTask,
    parse_last_step,
)
from realmwar.core import rng
from realmwar.core.errors import format_unknown_name, format_value
from realmwar.core.schema import is_valid_key
from realmwar.core.table import NO_INDEX, IntArray, to_bool_array, to_float_array, to_int_array, to_object_array
from realmwar.formats.references import ReferenceValidator
from realmwar.formats.world_files.campaign_schema import CommanderEntry
from realmwar.formats.world_files.schema import WorldFile
from realmwar.turns.ruleset import Ruleset
from realmwar.turns.world import World

KeyIndex = Mapping[str, int]


def build_campaign(
    file: WorldFile, rules: Ruleset, realm_indices: KeyIndex, region_indices: KeyIndex, references: ReferenceValidator
) -> Campaign:
    def resolve_unique_locations(section: str, *key_fields: str) -> tuple[IntArray, IntArray]:
        """Return the realm and region indices of `section`, whose entries must differ in those or `key_fields`."""
        entries, fields = getattr(file, section), ("realm", "region", *key_fields)
        for row, first_row in references.find_duplicates(
            tuple(getattr(entry, name) for name in fields) for entry in entries
        ):
            references.add_issue((section, row), f"duplicate of {section}[{first_row}]")
        return _resolve_locations(section, entries, realm_indices, region_indices, references)

    references.check_keys("levies", "type", "troop type", [entry.type for entry in file.levies], rules.troop_types)
    fallbacks = to_int_array(Fallback.from_label(entry.fallback) for entry in file.garrisons)
    return Campaign(
        file.turns_played,
        _build_commanders(file.commanders, realm_indices, region_indices, references),
        _build_followers(file, references),
        Garrisons(
            *resolve_unique_locations("garrisons"), to_int_array(entry.risk for entry in file.garrisons), fallbacks
        ),
        Spies(*resolve_unique_locations("spies"), to_int_array(SpyTask.from_label(entry.task) for entry in file.spies)),
        Levies(
            *resolve_unique_locations("levies", "type"),
            to_object_array(entry.type for entry in file.levies),
            to_int_array(entry.men for entry in file.levies),
        ),
    )


def _resolve_locations(
    section: str,
    entries: Sequence[Any],
    realm_indices: KeyIndex,
    region_indices: KeyIndex,
    references: ReferenceValidator,
) -> tuple[IntArray, IntArray]:
    return (
        references.resolve_keys(section, "realm", "realm", [entry.realm for entry in entries], realm_indices),
        references.resolve_keys(section, "region", "region", [entry.region for entry in entries], region_indices),
    )


def _build_commanders(
    entries: Sequence[CommanderEntry], realm_indices: KeyIndex, region_indices: KeyIndex, references: ReferenceValidator
) -> Commanders:
    keys = to_object_array(entry.key for entry in entries)
    realm, region = _resolve_locations("commanders", entries, realm_indices, region_indices, references)
    for row, entry in enumerate(entries):
        # The regions of a march in progress may have been removed. The turn reports that to the realm.
        if entry.destination and not entry.path and entry.destination not in region_indices:
            references.add_issue(
                ("commanders", row, "destination"), format_unknown_name("region", entry.destination, region_indices)
            )
        for step in (entry.path or "").split():
            if not is_valid_key(step.removeprefix(SEA_STEP_PREFIX)) or not (
                entry.destination or step.removeprefix(SEA_STEP_PREFIX) in region_indices
            ):
                references.add_issue(
                    ("commanders", row, "path"), f"{format_value(step)} is no region; put spaces between keys"
                )
    integer_fields = (*RATING_NAMES, "seniority", "laid_up_turns", "term_turns", "risk", "underway")
    return Commanders(
        key=keys,
        tag=rng.hash_keys(keys),
        name=to_object_array(entry.name for entry in entries),
        realm=realm,
        region=region,
        reputation=to_float_array(entry.reputation for entry in entries),
        stores=to_int_array(entry.stores or 0 for entry in entries),
        fallback=to_int_array(Fallback.from_label(entry.fallback) for entry in entries),
        destination=to_object_array(entry.destination or parse_last_step(entry.path or "")[0] for entry in entries),
        path=to_object_array(" ".join((entry.path or "").split()) for entry in entries),
        takes_over=to_object_array(entry.takes_over or "" for entry in entries),
        **{name: to_int_array(getattr(entry, name) for entry in entries) for name in integer_fields},
    )


def _build_followers(file: WorldFile, references: ReferenceValidator) -> Followers:
    commander_indices = references.build_key_index("commanders", [entry.key for entry in file.commanders])
    commander = references.resolve_keys(
        "units", "commander", "commander", [entry.commander for entry in file.units], commander_indices
    )
    unit = np.flatnonzero(commander != NO_INDEX)
    for row, commander_row in zip(unit.tolist(), commander[unit].tolist(), strict=True):
        if file.units[row].realm != file.commanders[commander_row].realm:
            references.add_issue(
                ("units", row, "commander"), f"{format_value(file.units[row].commander)} serves another realm"
            )
    return Followers(unit, commander[unit])


def apply_campaign_defaults(world: World, file: WorldFile) -> World:
    """Create commanders if a campaign has no `commanders` list, and fill the stores of those without `stores`."""
    rules, needs_stores = world.rules.campaign, to_bool_array(entry.stores is None for entry in file.commanders)
    needs_commanders = "commanders" not in file.model_fields_set and (
        rules.movement.enabled or rules.commanders.enabled
    )
    if not needs_commanders and not needs_stores.any():
        return world
    # Imported here, so that commands on other worlds start without the campaign's phases.
    from realmwar.campaign.commanders.initial import create_initial_commanders
    from realmwar.campaign.supply import compute_store_capacity

    state = (
        create_initial_commanders(world.build_campaign_state()) if needs_commanders else world.build_campaign_state()
    )
    needs_stores = np.ones(len(state.commanders), np.bool_) if needs_commanders else needs_stores
    commanders = state.commanders.replace_rows(needs_stores, stores=compute_store_capacity(state)[needs_stores])
    return world.with_campaign_state(state.replace_fields(commanders=commanders))
