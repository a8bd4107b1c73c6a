"""The input of side forming, its units grouped into forces, and the pairs of forces that would attack."""

from dataclasses import dataclass

import numpy as np

from realmwar.core import rng
from realmwar.core.groups import expand_ranges, sum_by_group
from realmwar.core.table import BoolArray, IntArray, Table
from realmwar.diplomacy.relations import RelationMatrix
from realmwar.state.geography import Realms, Regions
from realmwar.state.units import Stance, Units

_TIE_BREAK_PURPOSE = 0


@dataclass(frozen=True)
class SideFormingInput:
    realms: Realms
    regions: Regions
    relations: RelationMatrix
    units: Units
    """The units with their stance caps applied."""
    at_sea: BoolArray
    """Whether each unit fights at sea."""
    seeds: IntArray
    """Each region's random seed."""

    @property
    def theatres(self) -> IntArray:
        """Each unit's theatre. A region has two theatres, land and sea, which form sides separately."""
        return self.units.region * 2 + self.at_sea

    def encode_encounter(self, theatre: IntArray, realm: IntArray, opponent: IntArray) -> IntArray:
        """Return one integer key for `realm` and `opponent` in `theatre`, the same in either order of the realms."""
        realm_count = len(self.realms)
        return (theatre * realm_count + np.minimum(realm, opponent)) * realm_count + np.maximum(realm, opponent)

    def has_encountered(
        self, encounters: IntArray, theatre: IntArray, realm: IntArray, opponent: IntArray
    ) -> BoolArray:
        """Return whether each pair is in `encounters`, a sorted array of keys from `encode_encounter`."""
        keys = self.encode_encounter(theatre, realm, opponent)
        return np.searchsorted(encounters, keys, "right") > np.searchsorted(encounters, keys, "left")


@dataclass(frozen=True)
class Forces(Table):
    """One row per realm in a theatre, sorted by theatre and then by descending `men`."""

    theatre: IntArray
    realm: IntArray
    men: IntArray
    stance_mask: IntArray
    """One bit for each stance that any unit of the force has."""

    @property
    def is_fully_evasive(self) -> BoolArray:
        return np.equal(self.stance_mask, 1 << Stance.EVASIVE)


@dataclass(frozen=True)
class HostilePairs(Table):
    """Pairs of forces in one theatre, of which at least one would attack the other.

    `larger` and `smaller` are rows of `Forces`. The pairs are sorted by `larger` and then by `smaller`.
    """

    larger: IntArray
    smaller: IntArray
    relation: IntArray
    larger_attacks: BoolArray
    smaller_attacks: BoolArray


def group_forces(inputs: SideFormingInput, unit_indices: IntArray) -> tuple[Forces, IntArray]:
    """Group the units at `unit_indices` by theatre and realm. Return the forces, and each unit's force index."""
    units, realm_count = inputs.units, max(len(inputs.realms), 1)
    force_keys, force_indices = np.unique(
        inputs.theatres[unit_indices] * realm_count + units.realm[unit_indices], return_inverse=True
    )
    theatre, realm = np.divmod(force_keys, realm_count)
    men = sum_by_group(force_indices, units.men[unit_indices], len(force_keys))
    stance_mask = np.zeros(len(force_keys), np.int64)
    np.bitwise_or.at(stance_mask, force_indices, 1 << units.stance[unit_indices])
    streams = rng.derive_stream(inputs.seeds[theatre // 2], inputs.realms.tag[realm])
    order = np.lexsort((rng.draw_bits(streams, 0, _TIE_BREAK_PURPOSE), -men, theatre))
    return Forces(theatre, realm, men, stance_mask).take_rows(order), np.argsort(order)[force_indices]


def find_hostile_pairs(forces: Forces, relations: RelationMatrix, attack_masks: IntArray) -> HostilePairs:
    """Test every pair of `forces` in a theatre. `attack_masks` holds the attacking stances of each relation."""
    next_rows = np.arange(len(forces)) + 1
    larger, smaller = expand_ranges(next_rows, np.searchsorted(forces.theatre, forces.theatre, "right") - next_rows)
    relation = relations[forces.realm[larger], forces.realm[smaller]].astype(np.int64)
    attack_mask = attack_masks[relation]
    pairs = HostilePairs(
        larger=larger,
        smaller=smaller,
        relation=relation,
        larger_attacks=forces.stance_mask[larger] & attack_mask != 0,
        smaller_attacks=forces.stance_mask[smaller] & attack_mask != 0,
    )
    return pairs.take_rows(pairs.larger_attacks | pairs.smaller_attacks)
