"""Conversion of side forming's arrays to named parties, for battle reports and the `sides` command."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from realmwar.core.groups import compute_group_bounds
from realmwar.core.table import NO_INDEX, build_records
from realmwar.diplomacy.choices import ChoiceReason
from realmwar.diplomacy.forces import SideFormingInput
from realmwar.diplomacy.reasons import InitiatingUnit, NamedKey, Party
from realmwar.diplomacy.relations import Relation, Side
from realmwar.diplomacy.ruleset import DiplomacyRules
from realmwar.diplomacy.sides import Sides
from realmwar.state.units import Stance

# Battle reports store records in this layout.
CHOICE_DTYPE = np.dtype(
    [
        ("realm", "<i4"),
        ("veto_realm", "<i4"),
        ("side", "i1"),
        ("reason", "i1"),
        ("preferred_side", "i1"),
        ("to_attacker", "i1"),
        ("to_defender", "i1"),
    ]
)


def build_choice_records(sides: Sides) -> NDArray[np.void]:
    """Return `sides.choices` as records of `CHOICE_DTYPE`."""
    columns = sides.choices.get_columns() | {"realm": sides.forces.realm[sides.choices.force]}
    records: NDArray[np.void] = build_records(CHOICE_DTYPE, len(sides.choices), columns)
    return records


def build_parties(
    choice_records: NDArray[np.void],
    get_realm: Callable[[int], NamedKey],
    initiating_units: Sequence[InitiatingUnit],
    uses_support_table: bool,
) -> list[Party]:
    """Return one party per record, with realm indices resolved by `get_realm`.

    `choice_records` are those of one confrontation, starting with its lead attacker and lead defender, or those of a
    theatre without a confrontation.
    """
    rows = choice_records.tolist()
    has_leaders = rows[0][2] != Side.NEUTRAL
    attacker, defender = (get_realm(rows[0][0]), get_realm(rows[1][0])) if has_leaders else (None, None)
    return [
        Party(
            realm=get_realm(realm),
            side=Side(side),
            reason=ChoiceReason(reason),
            preferred_side=Side(preferred_side),
            to_attacker=Relation(to_attacker),
            to_defender=Relation(to_defender),
            uses_support_table=uses_support_table,
            attacker=attacker,
            defender=defender,
            veto_realm=None if veto_realm == NO_INDEX else get_realm(veto_realm),
            initiating_units=() if index else initiating_units,
        )
        for index, (realm, veto_realm, side, reason, preferred_side, to_attacker, to_defender) in enumerate(rows)
    ]


def get_side_realm_keys(side: Side, parties: Sequence[Party]) -> list[str]:
    """Return the keys of the realms on `side`: the leader, then the supporters in the order in which they joined."""
    return [party.realm.key for party in parties if party.side == side]


def get_theatre_label(at_sea: bool) -> str:
    return "sea" if at_sea else "land"


def describe_sides(
    inputs: SideFormingInput,
    rules: DiplomacyRules,
    sides: Sides,
    is_insider: Callable[[str], bool] = lambda realm_key: True,
) -> list[dict[str, Any]]:
    """Return one JSON document per region, with its confrontations and one choice per force.

    That choice is the one by which the force joined a side, or else its first. It reveals the force's stances only if
    `is_insider` is true of its realm's key.
    """
    regions: list[dict[str, Any]] = [
        {"region": key, "name": name or key, "confrontations": [], "realms": []}
        for key, name in zip(inputs.regions.key, inputs.regions.name, strict=True)
    ]
    parties_by_force: dict[tuple[int, str], Party] = {}
    for theatre, parties, unit_keys in _iter_party_groups(inputs, rules, sides):
        if unit_keys:
            regions[theatre // 2]["confrontations"].append(
                {
                    "attackers": get_side_realm_keys(Side.ATTACKER, parties),
                    "defenders": get_side_realm_keys(Side.DEFENDER, parties),
                    "units": unit_keys,
                    "forces": get_theatre_label(theatre % 2 == 1),
                }
            )
        for party in parties:
            if party.side != Side.NEUTRAL or (theatre, party.realm.key) not in parties_by_force:
                parties_by_force[theatre, party.realm.key] = party
    for (theatre, realm_key), party in parties_by_force.items():
        explanation = party.explain_choice(is_insider=is_insider(realm_key))
        regions[theatre // 2]["realms"].append(explanation | {"forces": get_theatre_label(theatre % 2 == 1)})
    return regions


def _iter_party_groups(
    inputs: SideFormingInput, rules: DiplomacyRules, sides: Sides
) -> Iterator[tuple[int, list[Party], list[str]]]:
    """Yield (theatre, parties, unit keys) for each confrontation, then for each force in a theatre without one."""
    get_realm = list(map(NamedKey, inputs.realms.key, inputs.realms.name)).__getitem__
    records, units, uses_support_table = build_choice_records(sides), inputs.units, rules.method == "largest_army"
    choice_bounds = compute_group_bounds(sides.choices.confrontation, len(sides.confrontations)).tolist()
    member_bounds = compute_group_bounds(sides.members.confrontation, len(sides.confrontations)).tolist()
    for index, theatre in enumerate(sides.confrontations.theatre.tolist()):
        members = sides.members.take_rows(slice(member_bounds[index], member_bounds[index + 1]))
        initiating_units = [
            InitiatingUnit(NamedKey(units.key[row], units.name[row]), Stance(units.stance[row]).label)
            for row in members.unit[members.started]
        ]
        choice_records = records[choice_bounds[index] : choice_bounds[index + 1]]
        parties = build_parties(choice_records, get_realm, initiating_units, uses_support_table)
        yield theatre, parties, units.key[np.sort(members.unit)].tolist()
    for row, theatre in enumerate(sides.forces.theatre[sides.choices.force[: choice_bounds[0]]].tolist()):
        yield theatre, build_parties(records[row : row + 1], get_realm, (), uses_support_table), []
