"""Both vetoes hold for every combination of relations among three realms and among four."""

import itertools
from dataclasses import replace

import numpy as np
import pytest

from realmwar.diplomacy.relations import Relation, Side, make_neutral_relations
from realmwar.diplomacy.ruleset import DiplomacyRules
from realmwar.diplomacy.sides import form_confrontations
from realmwar.state.units import Stance
from tests.support.worlds import make_unit, make_world


def build_all_relation_patterns(force_count, stance):
    """Return side forming input with one region per combination of relations, and each region's realm indices.

    A region has `force_count` slots, largest force first. Each slot has one realm per combination of relations with
    the later slots.
    """
    variants_by_slot = [list(itertools.product(range(6), repeat=force_count - 1 - slot)) for slot in range(force_count)]
    slot_bounds = np.cumsum([0, *map(len, variants_by_slot)])
    relations = make_neutral_relations(slot_bounds[-1])
    for slot, variants in enumerate(variants_by_slot):
        for realm, variant in enumerate(variants, slot_bounds[slot]):
            for later_slot, relation in enumerate(variant, slot + 1):
                later_realms = slice(slot_bounds[later_slot], slot_bounds[later_slot + 1])
                relations[realm, later_realms] = relations[later_realms, realm] = relation
    realms_by_region = np.array(list(itertools.product(*map(range, slot_bounds[:-1], slot_bounds[1:]))))
    region_count = len(realms_by_region)
    template = make_world([make_unit("a", stance=stance.label)])
    units = template.units.take_rows(np.zeros(realms_by_region.size, np.int64)).replace_columns(
        realm=realms_by_region.ravel(),
        region=np.repeat(np.arange(region_count), force_count),
        men=np.tile(np.arange(force_count, 0, -1), region_count),
    )
    realms = template.realms.take_rows(np.zeros(slot_bounds[-1], np.int64))
    regions = template.regions.take_rows(np.zeros(region_count, np.int64))
    world = replace(template, realms=realms, regions=regions, relations=relations, units=units)
    return world.build_battle_context(np.zeros(region_count, np.int64)), realms_by_region


@pytest.mark.parametrize("force_count", [3, 4])
@pytest.mark.parametrize("stance", [Stance.NORMAL, Stance.MURDEROUS])
@pytest.mark.parametrize("method", ["largest_army", "lowest_relations"])
def test_no_realm_joins_an_enemy_or_opposes_a_federated_realm(force_count, stance, method):
    context, realms_by_region = build_all_relation_patterns(force_count, stance)
    members = form_confrontations(context, DiplomacyRules(method=method)).members
    assert len(realms_by_region) == 6 ** (force_count * (force_count - 1) // 2)
    assert len(np.unique(members.unit)) == len(members), "a unit is in two battles at once"
    battle, side = np.full((2, realms_by_region.size), -1)
    battle[members.unit], side[members.unit] = members.confrontation, members.side
    battle, side = battle.reshape(realms_by_region.shape), side.reshape(realms_by_region.shape)
    for slot, later_slot in itertools.combinations(range(force_count), 2):
        relation = context.relations[realms_by_region[:, slot], realms_by_region[:, later_slot]]
        same_battle = (battle[:, slot] == battle[:, later_slot]) & (battle[:, slot] >= 0)
        same_side = side[:, slot] == side[:, later_slot]
        assert (same_battle & same_side).any()
        assert not (same_battle & same_side & (relation <= Relation.WAR)).any()
        assert not (same_battle & ~same_side & (relation == Relation.FEDERATION)).any()
        assert not ((battle[:, slot] < 0) & (battle[:, later_slot] < 0) & (relation <= Relation.WAR)).any()
    assert set(members.side) == {Side.ATTACKER, Side.DEFENDER}
