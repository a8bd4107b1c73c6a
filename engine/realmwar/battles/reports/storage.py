"""The stored format of a battle report. It is self-contained, so it outlives its units, its realms and the engine.

After the format version byte comes a compressed payload: the header, the realms' choices, the units, the tactical
record, and the keys and names as JSON.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
import orjson
from numpy.typing import NDArray

from realmwar.battles.batch import BattleBatchInput, BattleBatchOutput
from realmwar.core.groups import compute_group_bounds
from realmwar.core.serialization import compress_payloads, decompress_blob
from realmwar.core.table import build_records
from realmwar.diplomacy.forces import SideFormingInput
from realmwar.diplomacy.parties import CHOICE_DTYPE, build_choice_records
from realmwar.diplomacy.ruleset import DiplomacyRules
from realmwar.diplomacy.sides import Sides

REPORT_FORMAT_VERSION = 1
REPORT_HEADER_DTYPE = np.dtype(
    [(name, "<i4") for name in ("choice_count", "unit_count", "record_size", "wave", "minutes")]
    + [(name, "i1") for name in ("at_sea", "uses_support_table", "walls", "model", "winner", "decisive", "ending")]
)
REPORT_UNIT_DTYPE = np.dtype(
    [(name, "<i4") for name in ("realm", "men", "lost")]
    + [(name, "i1") for name in ("side", "stance", "morale", "fate", "started")]
)


@dataclass(frozen=True)
class StoredBattleReport:
    header: dict[str, int]
    choices: NDArray[np.void]
    units: NDArray[np.void]
    strings: dict[str, Any]
    """`region`: [key, name, terrain]. `realms`, by choice: [keys, names]. `units`: [keys, names, troop types]."""
    record: bytes
    """The input of `BattleRecord.from_bytes`; empty for a strategic battle."""


def serialize_reports(
    inputs: SideFormingInput,
    rules: DiplomacyRules,
    sides: Sides,
    batch: BattleBatchInput,
    output: BattleBatchOutput,
    wave: int,
) -> list[bytes]:
    """Return one blob per confrontation in `sides`. `batch` holds their battles, and `output` the results."""
    battle_count, fighters = len(sides.confrontations), batch.fighters
    choice_bounds = compute_group_bounds(sides.choices.confrontation, battle_count)
    unit_bounds = compute_group_bounds(fighters.battle, battle_count)
    header_columns = {
        **output.results.get_columns(),
        **batch.battles.get_columns(),
        "choice_count": np.diff(choice_bounds),
        "unit_count": np.diff(unit_bounds),
        "record_size": [len(record) for record in output.records],
        "wave": wave,
        "uses_support_table": rules.method == "largest_army",
    }
    header_bytes = build_records(REPORT_HEADER_DTYPE, battle_count, header_columns).tobytes()
    unit_columns = {name: getattr(inputs.units, name)[fighters.unit] for name in ("realm", "men", "stance", "morale")}
    unit_columns |= output.fates.get_columns() | sides.members.get_columns()
    unit_bytes = build_records(REPORT_UNIT_DTYPE, len(fighters), unit_columns).tobytes()
    choices = build_choice_records(sides)
    choice_bytes = choices.tobytes()
    realm_keys, realm_names = (column[choices["realm"]].tolist() for column in (inputs.realms.key, inputs.realms.name))
    unit_keys, unit_names, unit_types = (
        column[fighters.unit].tolist() for column in (inputs.units.key, inputs.units.name, inputs.units.type)
    )
    regions = inputs.regions.take_rows(sides.confrontations.region)
    spans = np.column_stack([choice_bounds[:-1], choice_bounds[1:], unit_bounds[:-1], unit_bounds[1:]]).tolist()
    payloads = []
    for index, (choice_start, choice_end, unit_start, unit_end) in enumerate(spans):
        strings = {
            "region": [regions.key[index], regions.name[index], regions.terrain[index]],
            "realms": [realm_keys[choice_start:choice_end], realm_names[choice_start:choice_end]],
            "units": [unit_keys[unit_start:unit_end], unit_names[unit_start:unit_end], unit_types[unit_start:unit_end]],
        }
        sections = (
            header_bytes[index * REPORT_HEADER_DTYPE.itemsize : (index + 1) * REPORT_HEADER_DTYPE.itemsize],
            choice_bytes[choice_start * CHOICE_DTYPE.itemsize : choice_end * CHOICE_DTYPE.itemsize],
            unit_bytes[unit_start * REPORT_UNIT_DTYPE.itemsize : unit_end * REPORT_UNIT_DTYPE.itemsize],
            output.records[index],
            orjson.dumps(strings),
        )
        payloads.append(b"".join(sections))
    return compress_payloads(payloads, REPORT_FORMAT_VERSION)


def deserialize_report(blob: bytes) -> StoredBattleReport:
    payload = decompress_blob(blob, REPORT_FORMAT_VERSION)
    header_values = np.frombuffer(payload, REPORT_HEADER_DTYPE, 1)[0].tolist()
    header = dict(zip(REPORT_HEADER_DTYPE.names or (), header_values, strict=True))
    choices = np.frombuffer(payload, CHOICE_DTYPE, header["choice_count"], REPORT_HEADER_DTYPE.itemsize)
    units_start = REPORT_HEADER_DTYPE.itemsize + choices.nbytes
    units = np.frombuffer(payload, REPORT_UNIT_DTYPE, header["unit_count"], units_start)
    record_start = units_start + units.nbytes
    record_end = record_start + header["record_size"]
    strings = orjson.loads(payload[record_end:])
    return StoredBattleReport(header, choices, units, strings, payload[record_start:record_end])
