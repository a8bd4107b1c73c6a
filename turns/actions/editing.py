"""A game master's edits of single entities. Each edit is a sync followed by an event that describes it."""

from collections.abc import Mapping
from typing import Any

from django.db.models import QuerySet

from realms.actions.events import PendingEvent, record_events
from realms.actions.locking import lock_game_between_turns
from realms.actions.stances import cap_realm_stance, cap_unit_stances
from realms.models import Event, Game, Realm, Unit
from realmwar.core.errors import ConflictError, NotFoundError
from realmwar.formats.world_files.patching import WorldPatch
from realmwar.formats.world_files.schema import SECTION_SCHEMAS
from realmwar.formats.world_files.writer import build_world_file
from realmwar.state.units import Stance
from turns.actions.sync import sync_world
from turns.queries.partial_load import build_patch_filters
from turns.queries.world import load_game_world

EntityData = Mapping[str, Any]

_REFERENCED_SECTIONS = {
    "realm": "realms",
    "owner": "realms",
    "region": "regions",
    "destination": "regions",
    "commander": "commanders",
}
"""The section whose keys each field of an entry holds. `sync_world` itself handles relations and routes."""


def save_entity(
    game: Game, section: str, entry: EntityData, matching_rows: QuerySet[Any], *, is_new: bool, actor: str
) -> None:
    """Add or change one `entry` of a world file's `section`. `matching_rows` selects its row, if it has one.

    Unlike `sync_world`, adding never overwrites an entity, and changing never recreates a removed one.
    """
    with lock_game_between_turns(game.pk) as game:
        if matching_rows.exists() == is_new:
            if is_new:
                raise ConflictError(f"this entry of {section} exists already", "exists")
            raise NotFoundError(f"this entry of {section} has been removed")
        sync_world(game, {section: [entry]}, actor)
        _record_edit_event(game, "thing_added" if is_new else "thing_changed", section, entry, actor)
        if "stance_cap" in entry:
            # A cap that is only written into the world could be lifted by the ruler.
            entity = matching_rows.get()
            cap_stance_as_master(entity, Stance(entity.stance_cap), actor)


def remove_entity(game: Game, section: str, identity: EntityData, actor: str) -> None:
    """Remove an entity and its dependents, such as a region's units and routes. Battle reports are kept."""
    with lock_game_between_turns(game.pk) as game:
        patch: dict[str, Any] = {"remove": {section: [identity]}}
        if section in _REFERENCED_SECTIONS.values():
            _add_dependents(
                patch,
                build_world_file(load_game_world(game, filters=build_patch_filters(game, WorldPatch(patch))).world),
            )
        sync_world(game, patch, actor)
        _record_edit_event(game, "thing_removed", section, identity, actor)


def _add_dependents(patch: dict[str, Any], world_file: dict[str, Any]) -> None:
    """Extend `patch`: remove entries with a required reference to a removed entity, and clear optional references."""
    removed_entries = patch["remove"]
    # Commanders come first: they are removed with their realm or region, and units refer to them.
    for section in sorted(SECTION_SCHEMAS, key=lambda name: name != "commanders"):
        fields = SECTION_SCHEMAS[section].model_fields
        removed_keys_by_field = {
            name: {removed_entry["key"] for removed_entry in removed_entries.get(referenced_section, ())}
            for name, referenced_section in _REFERENCED_SECTIONS.items()
            if name in fields
        }
        for entry in world_file.get(section, ()):
            dangling_fields = [name for name, keys in removed_keys_by_field.items() if entry.get(name) in keys]
            if any(fields[name].is_required() for name in dangling_fields):
                removed_entries.setdefault(section, []).append(entry)
            # A march in progress keeps its destination: the next turn ends it and reports the reason.
            elif dangling_fields and not entry.get("path"):
                patch.setdefault(section, []).append({"key": entry["key"]} | dict.fromkeys(dangling_fields))


def cap_stance_as_master(entity: Realm | Unit, cap: Stance, actor: str) -> int:
    """Order a stance cap that the realm's ruler cannot lift. Return the first turn that it applies to."""
    if isinstance(entity, Realm):
        return cap_realm_stance(entity, cap, actor, as_master=True)
    return cap_unit_stances(entity.realm, {entity.key: cap}, actor, as_master=True)


def _record_edit_event(game: Game, kind: str, section: str, entry: EntityData, actor: str) -> None:
    """Record `entry` without the value of `meta`, which is opaque and may not be valid in a JSON column."""
    game.refresh_from_db(fields=["last_event", "last_public_event"])  # The sync has incremented both.
    redacted_entry = {name: "..." if name == "meta" else value for name, value in entry.items()}
    record_events(
        game, [PendingEvent(kind, {"list": section, "entry": redacted_entry}, Event.MASTERS_AUDIENCE)], actor=actor
    )
