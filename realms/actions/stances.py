"""Stance orders, stance caps and captain assignments. Each action returns the turn that the change counts for."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any

from django.db.models import QuerySet

from common.bulk import delete_rows, insert_rows, read_columns, update_rows
from realms.actions.events import PendingEvent, record_events
from realms.actions.locking import lock_game
from realms.models import Event, Game, MasterCap, Realm, RealmCapOrder, StanceOrder, Unit, UnitCapOrder
from realms.models.orders import BaseStanceOrder
from realms.queries.units import prefilter_by_keys
from realmwar.core.errors import ConflictError, NotFoundError, format_value
from realmwar.state.units import Stance


@dataclass
class RealmUnitChanges:
    """Changes to the units of one realm, by unit key."""

    stances: dict[str, Stance] = field(default_factory=dict)
    caps: dict[str, Stance] = field(default_factory=dict)
    """MURDEROUS is no cap."""
    captains: dict[str, str] = field(default_factory=dict)
    """An empty name is no captain. A captain does not affect turn resolution, so this takes effect at once."""


def change_units(
    game_id: int,
    changes_by_realm: Mapping[Realm, RealmUnitChanges],
    actor: str,
    *,
    as_master: bool = False,
    expected_turn: int | None = None,
) -> int:
    """Apply all of the changes or none. Unless `as_master`, a cap cannot exceed one that a game master has set."""
    with lock_game(game_id, expected_turn) as game:
        for realm, changes in changes_by_realm.items():
            if changes.caps:
                units = prefilter_by_keys(realm.units.all(), changes.caps)
                _apply_master_caps(game, "unit", units, changes.caps, as_master)
                if changed := _upsert_orders(game, UnitCapOrder, "unit", units, changes.caps):
                    _record_realm_event(game, realm, "units_capped", {"caps": changed}, actor)
            if changes.captains and (changed := _update_captains(realm, changes.captains)):
                _record_realm_event(game, realm, "captains_appointed", {"captains": changed}, actor)
            if changes.stances:
                units = prefilter_by_keys(realm.units.all(), changes.stances)
                if changed := _upsert_orders(game, StanceOrder, "unit", units, changes.stances):
                    _record_realm_event(game, realm, "stances_ordered", {"stances": changed}, actor)
        return game.open_turn


def order_unit_stances(realm: Realm, stances: Mapping[str, Stance], actor: str) -> int:
    return change_units(realm.game_id, {realm: RealmUnitChanges(stances=dict(stances))}, actor)


def cap_unit_stances(realm: Realm, caps: Mapping[str, Stance], actor: str, *, as_master: bool = False) -> int:
    return change_units(realm.game_id, {realm: RealmUnitChanges(caps=dict(caps))}, actor, as_master=as_master)


def assign_captains(realm: Realm, captains: Mapping[str, str], actor: str) -> int:
    return change_units(realm.game_id, {realm: RealmUnitChanges(captains=dict(captains))}, actor)


def cap_realm_stance(
    realm: Realm, cap: Stance, actor: str, *, as_master: bool = False, expected_turn: int | None = None
) -> int:
    """Cap all current and future units of `realm`. Unless `as_master`, `cap` cannot exceed a game master's cap."""
    with lock_game(realm.game_id, expected_turn) as game:
        realms, caps = game.realms.filter(pk=realm.pk), {realm.key: cap}
        _apply_master_caps(game, "realm", realms, caps, as_master)
        if _upsert_orders(game, RealmCapOrder, "realm", realms, caps):
            _record_realm_event(game, realm, "realm_capped", {"cap": cap.label}, actor)
        return game.open_turn


def _read_ids_and_values(
    queryset: QuerySet[Any], keys: Collection[str], field_name: str
) -> tuple[dict[str, int], dict[int, Any]]:
    """Return the ids by key, and the values of `field_name` by id. Raise NotFoundError if one of `keys` has no row."""
    stored_keys, stored_ids, values = read_columns(queryset, ["key", "id", field_name])
    ids = dict(zip(stored_keys, stored_ids, strict=True))
    if missing_keys := [key for key in keys if key not in ids]:
        raise NotFoundError(f"this realm has no unit {format_value(missing_keys[0])}")
    return ids, dict(zip(stored_ids, values, strict=True))


def _update_captains(realm: Realm, captains: Mapping[str, str]) -> dict[str, str]:
    """Store `captains`, and return those that differ from the previous value."""
    ids, previous = _read_ids_and_values(prefilter_by_keys(realm.units.all(), captains), captains, "captain")
    changed = {key: captain for key, captain in captains.items() if captain != previous[ids[key]]}
    update_rows(Unit, [ids[key] for key in changed], {"captain": list(changed.values())})
    return changed


def _upsert_orders(
    game: Game, model: type[BaseStanceOrder], foreign_key: str, targets: QuerySet[Any], stances: Mapping[str, Stance]
) -> dict[str, str]:
    """Upsert the open turn's orders for `targets`, the units or realms that the field `foreign_key` refers to.

    Return the labels, by key, of the `stances` that differ from the last ordered value.
    """
    ids, previous = _read_ids_and_values(targets, stances, "stance" if model is StanceOrder else "stance_cap")
    pending = model._default_manager.filter(game=game, turn__gt=game.resolved_turn, **{f"{foreign_key}__in": targets})
    rows = list(pending.order_by("turn").values_list("pk", foreign_key, "stance", "turn"))
    previous |= {target_id: stance for _, target_id, stance, _ in rows}
    open_order_ids = {target_id: pk for pk, target_id, _, turn in rows if turn == game.open_turn}
    new_keys = [key for key in stances if ids[key] not in open_order_ids]
    updated_keys = [key for key in stances if ids[key] in open_order_ids and previous[ids[key]] != stances[key]]
    columns = {foreign_key: [ids[key] for key in new_keys], "stance": [stances[key].value for key in new_keys]}
    insert_rows(model, columns, game=game.pk, turn=game.open_turn)
    updated_ids = [open_order_ids[ids[key]] for key in updated_keys]
    update_rows(model, updated_ids, {"stance": [stances[key].value for key in updated_keys]})
    return {key: stances[key].label for key in new_keys + updated_keys if stances[key] != previous[ids[key]]}


def _apply_master_caps(
    game: Game, foreign_key: str, targets: QuerySet[Any], caps: Mapping[str, Stance], as_master: bool
) -> None:
    """Store `caps` as the game master's if `as_master`. Otherwise raise ConflictError if one exceeds a stored cap."""
    master_caps = game.master_caps.filter(**{f"{foreign_key}__in": targets})
    rows = [row for row in master_caps.values_list("pk", f"{foreign_key}__key", "stance") if row[1] in caps]
    if as_master:
        ids, _ = _read_ids_and_values(targets, caps, "stance_cap")
        capped_keys = [key for key in caps if caps[key] < Stance.MURDEROUS]
        delete_rows(MasterCap, [pk for pk, _, _ in rows])
        columns = {foreign_key: [ids[key] for key in capped_keys], "stance": [caps[key].value for key in capped_keys]}
        insert_rows(MasterCap, columns, game=game.pk)
    elif exceeded_caps := [f"{key} at {Stance(cap).label}" for _, key, cap in rows if caps[key] > cap]:
        raise ConflictError(f"a game master has capped {', '.join(exceeded_caps)}", "capped_by_master")


def _record_realm_event(game: Game, realm: Realm, kind: str, data: dict[str, Any], actor: str) -> None:
    event = PendingEvent(kind, {"realm": realm.key} | data, Event.encode_audience([realm.pk]))
    record_events(game, [event], actor=actor)
