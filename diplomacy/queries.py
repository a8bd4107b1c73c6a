"""Current and expected relations, and pending treaties."""

import numpy as np
from django.db.models import Q, QuerySet

from common.bulk import read_columns
from diplomacy.models import RealmRelation, Treaty
from realms.models import Game, Realm
from realmwar.core.table import IntArray, to_bool_array, to_int_array
from realmwar.diplomacy.relations import Relation, RelationMatrix, RelationPairs, make_neutral_relations
from realmwar.diplomacy.treaties import Treaties, apply_treaties


def build_pair_condition(realm: Realm, other_realm: Realm) -> Q:
    return Q(realm=realm, other=other_realm) | Q(realm=other_realm, other=realm)


def build_participant_condition(realm: Realm | None) -> Q:
    """Match the treaties that `realm` is a party to, or all treaties for a game master (`realm` is None)."""
    return Q(realm=realm) | Q(other=realm) if realm else Q()


def filter_open_offers(game: Game) -> QuerySet[Treaty]:
    return game.treaties.filter(state=Treaty.State.OFFERED, last_turn__gte=game.open_turn)


def filter_pending_treaties(game: Game) -> QuerySet[Treaty]:
    """Declarations and agreements that no stored turn has yet applied."""
    return game.treaties.filter(effective_turn__gt=game.resolved_turn)


def get_effective_relation(game: Game, realm: Realm, other_realm: Realm, turn: int | None = None) -> Relation:
    """Return the pair's relation in the unstored `turn` or, if `turn` is None, after all pending treaties."""
    stored_relation = RealmRelation.objects.filter(
        one=min(realm.pk, other_realm.pk), other=max(realm.pk, other_realm.pk)
    ).first()
    relations = make_neutral_relations(2)
    relations[0, 1] = relations[1, 0] = stored_relation.relation if stored_relation else Relation.NEUTRAL
    pending_treaties = filter_pending_treaties(game).filter(build_pair_condition(realm, other_realm))
    due_treaties = pending_treaties if turn is None else pending_treaties.filter(effective_turn__lte=turn)
    return Relation(
        _apply_pending_treaties(relations, due_treaties, to_int_array(sorted([realm.pk, other_realm.pk])))[0, 1]
    )


def load_current_relations(game: Game, realm_ids: IntArray, realm_id: int | None = None) -> RelationMatrix:
    """Return the matrix for `realm_ids`, which must be all the game's realm ids in ascending order.

    With `realm_id`, the pairs that do not include that realm are left neutral.
    """
    stored_relations = (
        game.relations.all() if realm_id is None else game.relations.filter(Q(one=realm_id) | Q(other=realm_id))
    )
    first_ids, second_ids, relations = map(to_int_array, read_columns(stored_relations, ["one", "other", "relation"]))
    return RelationPairs(
        np.searchsorted(realm_ids, first_ids), np.searchsorted(realm_ids, second_ids), relations
    ).to_matrix(len(realm_ids))


def compute_expected_relations(
    game: Game, viewer: Realm | None, current_relations: RelationMatrix, realm_ids: IntArray, turn: int | None = None
) -> RelationMatrix:
    """Apply the pending treaties that `viewer` knows of, up to `turn` or, if `turn` is None, all of them."""
    pending_treaties = filter_pending_treaties(game).filter(build_participant_condition(viewer))
    return _apply_pending_treaties(
        current_relations,
        pending_treaties if turn is None else pending_treaties.filter(effective_turn__lte=turn),
        realm_ids,
    )


def _apply_pending_treaties(
    relations: RelationMatrix, pending_treaties: QuerySet[Treaty], realm_ids: IntArray
) -> RelationMatrix:
    effective_turns, sender_ids, recipient_ids, new_relations, states = read_columns(
        pending_treaties, ["effective_turn", "realm", "other", "relation", "state"]
    )
    is_accepted = to_bool_array(state == Treaty.State.ACCEPTED for state in states)
    sender_indices, recipient_indices = (
        np.searchsorted(realm_ids, to_int_array(sender_ids)),
        np.searchsorted(realm_ids, to_int_array(recipient_ids)),
    )
    treaties = Treaties(sender_indices, recipient_indices, to_int_array(new_relations), is_accepted)
    for effective_turn in sorted(set(effective_turns)):
        relations = apply_treaties(relations, treaties.take_rows(to_int_array(effective_turns) == effective_turn))
    return relations
