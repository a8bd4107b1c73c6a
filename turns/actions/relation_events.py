"""Public events for the relations that differ between two states of a world."""

import numpy as np

from realms.actions.events import PendingEvent
from realmwar.core.table import NO_INDEX, ObjectArray, to_int_array
from realmwar.diplomacy.relations import Relation, RelationMatrix, make_neutral_relations
from realmwar.turns.world import World


def build_relation_change_events(old_world: World, new_world: World) -> list[PendingEvent]:
    realm_keys, old_relations = new_world.realms.key, _reindex_relations(old_world, new_world.realms.key)
    changes = [
        {
            "between": sorted([realm_keys[first_index], realm_keys[second_index]]),
            "was": Relation(old_relations[first_index, second_index]).label,
            "relation": Relation(new_world.relations[first_index, second_index]).label,
        }
        for first_index, second_index in np.argwhere(np.triu(old_relations != new_world.relations)).tolist()
    ]
    return [PendingEvent("relation_changed", change) for change in changes]


def _reindex_relations(world: World, realm_keys: ObjectArray) -> RelationMatrix:
    """Return the relations of `world` in the order of `realm_keys`. A realm that `world` lacks is neutral to all."""
    index_by_key = {key: index for index, key in enumerate(world.realms.key)}
    old_indices, relations = (
        to_int_array(index_by_key.get(key, NO_INDEX) for key in realm_keys),
        make_neutral_relations(len(realm_keys)),
    )
    existing_indices = np.flatnonzero(old_indices != NO_INDEX)
    relations[np.ix_(existing_indices, existing_indices)] = world.relations[
        np.ix_(old_indices[existing_indices], old_indices[existing_indices])
    ]
    return relations
