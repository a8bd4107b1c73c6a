"""Saving and removing battle plans. Like any order, each change is stored with the turn that it counts for."""

from collections.abc import Iterable

from battles.models import PlanOrder
from battles.queries import SavedPlan, get_realm_plans
from realms.actions.events import PendingEvent, record_events
from realms.actions.locking import lock_game
from realms.actions.storage_quota import charge_storage
from realms.models import Event, Game, Realm
from realmwar.battles.plans.standing import ArmyPlan, parse_stored_plan
from realmwar.core.errors import ConflictError, NotFoundError, ValidationError, ValidationIssue, format_value

MAX_PLANS = 100


def save_plan(realm: Realm, key: str, plan: ArmyPlan, actor: str, *, expected_turn: int | None = None) -> SavedPlan:
    with lock_game(realm.game_id, expected_turn) as game:
        saved_plans, text = get_realm_plans(game, realm), plan.to_canonical_json()
        if key not in saved_plans and len(saved_plans) >= MAX_PLANS:
            raise ConflictError(f"a realm may keep {MAX_PLANS} plans; delete one first", "too_many_plans")
        validate_plan_units(realm, plan, [saved_plans[key]] if key in saved_plans else [])
        if key not in saved_plans or saved_plans[key].text != text:
            _store_plan_order(game, realm, key, text, actor)
        return SavedPlan(key, text, game.open_turn)


def remove_plan(realm: Realm, key: str, actor: str) -> int:
    """Remove the plan `key`, and return the first turn that will not use it."""
    with lock_game(realm.game_id) as game:
        if key not in get_realm_plans(game, realm):
            raise NotFoundError(f"no such plan: {format_value(key)}")
        _store_plan_order(game, realm, key, "", actor)
        return game.open_turn


def validate_plan_units(realm: Realm, plan: ArmyPlan, previous_plans: Iterable[SavedPlan]) -> None:
    """Require that `plan` names units, each of which belongs to `realm` or is named in one of `previous_plans`.

    The second case keeps a plan valid after one of its units is lost.
    """
    if not plan.units:
        raise ValidationError(
            [ValidationIssue(("units",), "must name at least one unit: that is how a plan finds its battles")]
        )
    valid_keys = set(realm.units.filter(key__in=[unit.key for unit in plan.units]).values_list("key", flat=True))
    valid_keys |= {unit.key for previous_plan in previous_plans for unit in parse_stored_plan(previous_plan.text).units}
    issues = [
        ValidationIssue(("units", index, "key"), f"no such unit: {format_value(unit.key)}")
        for index, unit in enumerate(plan.units)
        if unit.key not in valid_keys
    ]
    if issues:
        raise ValidationError(issues)


def _store_plan_order(game: Game, realm: Realm, key: str, text: str, actor: str) -> None:
    """Upsert the open turn's order for the plan `key`. An empty `text` removes the plan."""
    charge_storage(game, len(text.encode()))
    PlanOrder.objects.update_or_create(game=game, realm=realm, key=key, turn=game.open_turn, defaults={"text": text})
    event = PendingEvent(
        "plan_kept" if text else "plan_discarded", {"realm": realm.key, "plan": key}, Event.encode_audience([realm.pk])
    )
    record_events(game, [event], actor=actor)
