"""Declares, offers, accepts and withdraws treaties. Each action is idempotent; `Negotiation` holds the rules."""

from dataclasses import asdict

import orjson
from django.db.models import Max, QuerySet

from diplomacy.models import RealmRelation, Treaty
from diplomacy.queries import build_pair_condition, filter_open_offers, filter_pending_treaties
from realms.actions.events import PendingEvent, record_events
from realms.actions.locking import lock_game
from realms.models import Event, Game, Realm
from realms.queries.games import get_latest_ruleset_version
from realmwar.core.errors import ConflictError, NotFoundError
from realmwar.diplomacy.relations import Relation
from realmwar.diplomacy.ruleset import DiplomacyRules
from realmwar.turns.negotiation import Negotiation, TreatyChange, TreatyRecord


def declare_relation(
    realm: Realm, other: Realm, relation: Relation, actor: str, *, expected_turn: int | None = None
) -> Treaty:
    """Lower the relation. `other` is notified at once, and the pair's open offers are cancelled."""
    with lock_game(realm.game_id, expected_turn) as game:
        change = _load_negotiation(game, realm, other).declare_relation(relation)
        return _store_new_treaty(game, realm, other, change, "relation_declared", actor)


def offer_relation(
    realm: Realm, other: Realm, relation: Relation, actor: str, *, expected_turn: int | None = None
) -> Treaty:
    """Offer to raise the relation, replacing any earlier offer from `realm` to `other`."""
    with lock_game(realm.game_id, expected_turn) as game:
        change = _load_negotiation(game, realm, other).offer_relation(relation)
        return _store_new_treaty(game, realm, other, change, "offer_made", actor)


def accept_treaty_offer(treaty: Treaty, actor: str, *, expected_turn: int | None = None) -> Treaty:
    """Make the offer effective in the open turn, and cancel the pair's other upcoming changes."""
    with lock_game(treaty.game_id, expected_turn) as game:
        _reload_treaty(treaty)
        if treaty.state == Treaty.State.ACCEPTED:
            return treaty
        _require_open_offer(game, treaty)
        negotiation = _load_negotiation(game, treaty.other, treaty.realm)
        change = negotiation.accept_offer(next(offer for offer in negotiation.treaties if offer.id == treaty.pk))
        _cancel_superseded(game, change)
        treaty.state, treaty.effective_turn = Treaty.State.ACCEPTED, change.treaty.effective_turn
        treaty.save(update_fields=["state", "effective_turn"])
        return _record_treaty_event(game, treaty, "offer_accepted", actor)


def withdraw_treaty_offer(treaty: Treaty, actor: str, *, expected_turn: int | None = None) -> Treaty:
    with lock_game(treaty.game_id, expected_turn) as game:
        _reload_treaty(treaty)
        if treaty.state == Treaty.State.WITHDRAWN:
            return treaty
        _require_open_offer(game, treaty)
        treaty.state = Treaty.State.WITHDRAWN
        treaty.save(update_fields=["state"])
        return _record_treaty_event(game, treaty, "offer_withdrawn", actor)


def supersede_treaties(treaties: QuerySet[Treaty]) -> None:
    """Cancel `treaties`, none of which may be due in a sealed turn."""
    treaties.update(state=Treaty.State.OVERTAKEN, effective_turn=None)


def _load_negotiation(game: Game, realm: Realm, other: Realm) -> Negotiation:
    stored_relation = RealmRelation.objects.filter(one=min(realm.pk, other.pk), other=max(realm.pk, other.pk)).first()
    treaties = (filter_open_offers(game) | filter_pending_treaties(game)).filter(build_pair_condition(realm, other))
    fields = ("realm", "other", "relation", "state", "turn", "effective_turn", "last_turn", "id")
    return Negotiation(
        realm=realm.pk,
        other=other.pk,
        relation=stored_relation.relation if stored_relation else Relation.NEUTRAL,
        treaties=[TreatyRecord(*row) for row in treaties.order_by("pk").values_list(*fields)],
        open_turn=game.open_turn,
        rules=DiplomacyRules.model_validate(orjson.loads(get_latest_ruleset_version(game).text)["diplomacy"]),
    )


def _store_new_treaty(
    game: Game, realm: Realm, other: Realm, change: TreatyChange, event_kind: str, actor: str
) -> Treaty:
    """Store `change` and record its event. If it repeats a stored treaty, only return that one."""
    if change.treaty.id is not None:
        return game.treaties.get(pk=change.treaty.id)
    _cancel_superseded(game, change)
    last_number = game.treaties.filter(realm=realm, other=other).aggregate(last=Max("number", default=0))["last"]
    values = asdict(change.treaty) | {"realm": realm, "other": other, "number": last_number + 1}
    return _record_treaty_event(game, game.treaties.create(**values), event_kind, actor)


def _cancel_superseded(game: Game, change: TreatyChange) -> None:
    treaty_ids = [treaty.id for treaty in change.superseded if treaty.id is not None]
    supersede_treaties(game.treaties.filter(pk__in=treaty_ids))


def _reload_treaty(treaty: Treaty) -> None:
    try:
        treaty.refresh_from_db()
    except Treaty.DoesNotExist:
        raise NotFoundError("the offer has gone, with a rollback or with one of its realms") from None


def _require_open_offer(game: Game, treaty: Treaty) -> None:
    if not filter_open_offers(game).filter(pk=treaty.pk).exists():
        state = "has lapsed" if treaty.state == Treaty.State.OFFERED else f"was {treaty.state}"
        raise ConflictError(f"this is not an open offer: it {state}", "offer_closed")


def _record_treaty_event(game: Game, treaty: Treaty, kind: str, actor: str) -> Treaty:
    """Record an event that only the treaty's two realms can read, and return `treaty`."""
    data = {
        "treaty": treaty.key,
        "realm": treaty.realm.key,
        "other": treaty.other.key,
        "relation": Relation(treaty.relation).label,
        "effective_turn": treaty.effective_turn,
    }
    audience = Event.encode_audience([treaty.realm_id, treaty.other_id])
    record_events(game, [PendingEvent(kind, data, audience)], actor=actor)
    return treaty
