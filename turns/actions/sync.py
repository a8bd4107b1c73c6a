"""A game master's changes to the world. A sync is atomic, and is rejected while a turn is sealed."""

from collections.abc import Hashable, Mapping
from typing import Any

from django.db.models import F

from common.bulk import delete_rows
from diplomacy.actions import supersede_treaties
from diplomacy.queries import filter_open_offers, filter_pending_treaties
from realms.actions.events import PendingEvent, record_events
from realms.actions.locking import lock_game_between_turns
from realms.models import Event, Game, MasterCap, RealmCapOrder, StanceOrder, UnitCapOrder
from realmwar.core.schema import parse_schema
from realmwar.formats.world_files.patching import WorldPatch, apply_patch
from realmwar.formats.world_files.schema import SyncConditions
from realmwar.turns.world import World
from turns.actions.games import publish_ruleset
from turns.actions.relation_events import build_relation_change_events
from turns.actions.removed_realms import archive_realms
from turns.actions.sync_conditions import check_sync_conditions
from turns.actions.world_writer import write_world
from turns.queries.partial_load import build_patch_filters
from turns.queries.world import load_game_world


def sync_world(game: Game, data: Mapping[str, Any], actor: str, *, replace: bool = False) -> int:
    """Apply the partial world file `data`. Return the first turn that will be resolved in the changed world."""
    condition_names = SyncConditions.model_fields
    conditions = parse_schema(SyncConditions, {name: data[name] for name in condition_names if name in data})
    data = {name: value for name, value in data.items() if name not in condition_names}
    patch = WorldPatch(data, replace, is_export=conditions.source is not None)
    with lock_game_between_turns(game.pk) as game:
        loaded = load_game_world(game, filters=None if patch.is_export else build_patch_filters(game, patch))
        check_sync_conditions(game, loaded.world, conditions)
        old_world, new_world = loaded.world, apply_patch(loaded.world, patch)
        relation_events = build_relation_change_events(old_world, new_world)
        _cancel_overridden_orders(game, patch, old_world, new_world)
        _cancel_overridden_treaties(game, patch, relation_events)
        archive_realms(game, set(old_world.realms.key) - set(new_world.realms.key))
        write_world(game, loaded, new_world)
        _delete_lifted_master_caps(game, patch, old_world, new_world)
        if new_world.name != old_world.name:
            game.name = new_world.name
            game.save(update_fields=["name"])
        sync_event = PendingEvent(
            "world_synced", {"sections": sorted(data), "replaced": replace}, Event.MASTERS_AUDIENCE
        )
        record_events(game, [*relation_events, sync_event], actor=actor)
        if new_world.rules != old_world.rules:
            publish_ruleset(game, new_world.rules, actor)
        return game.open_turn


def _cancel_overridden_orders(game: Game, patch: WorldPatch, old_world: World, new_world: World) -> None:
    """Delete the pending orders for each stance or stance cap that `patch` sets."""
    for model, field in ((StanceOrder, "stance"), (UnitCapOrder, "stance_cap")):
        overridden_keys = _find_overridden_keys(patch, "units", field, old_world, new_world)
        pending_orders = model.objects.filter(game=game, turn__gte=game.open_turn).values_list("id", "unit__key")
        delete_rows(model, [pk for pk, unit_key in pending_orders if unit_key in overridden_keys])
    realm_keys = _find_overridden_keys(patch, "realms", "stance_cap", old_world, new_world)
    RealmCapOrder.objects.filter(game=game, turn__gte=game.open_turn, realm__key__in=realm_keys).delete()


def _find_overridden_keys(
    patch: WorldPatch, section: str, field: str, old_world: World, new_world: World
) -> set[Hashable]:
    """Return the keys of the entities in `section` whose `field` is set by `patch`.

    If `patch` may repeat current values, an unchanged value does not count.
    """
    patched_keys = patch.get_identities(section, field)
    if not (patched_keys and patch.may_repeat_current_values):
        return patched_keys
    tables = (getattr(world, section) for world in (old_world, new_world))
    old_values, new_values = (
        dict(zip(table.key.tolist(), getattr(table, field).tolist(), strict=True)) for table in tables
    )
    return {key for key in patched_keys if old_values.get(key) != new_values.get(key)}


def _cancel_overridden_treaties(game: Game, patch: WorldPatch, relation_events: list[PendingEvent]) -> None:
    """Supersede the offers and pending treaties of each pair of realms whose relation is set by `patch`.

    If `patch` may repeat current values, only the pairs in `relation_events` count.
    """
    changed_pairs = {frozenset(event.data["between"]) for event in relation_events}
    pairs = changed_pairs if patch.may_repeat_current_values else patch.get_identities("relations")
    pending_treaties = (filter_open_offers(game) | filter_pending_treaties(game)).values_list(
        "id", "realm__key", "other__key"
    )
    supersede_treaties(game.treaties.filter(pk__in=[pk for pk, *pair in pending_treaties if frozenset(pair) in pairs]))


def _delete_lifted_master_caps(game: Game, patch: WorldPatch, old_world: World, new_world: World) -> None:
    """Delete each `MasterCap` that is below a `stance_cap` set by `patch`."""
    for section, subject in (("realms", "realm"), ("units", "unit")):
        if overridden_keys := _find_overridden_keys(patch, section, "stance_cap", old_world, new_world):
            lifted_caps = game.master_caps.filter(stance__lt=F(f"{subject}__stance_cap"))
            delete_rows(
                MasterCap,
                [pk for pk, key in lifted_caps.values_list("pk", f"{subject}__key") if key in overridden_keys],
            )
