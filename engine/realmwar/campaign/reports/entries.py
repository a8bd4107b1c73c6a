"""The entries of turn reports. Every change in a realm's men or money has one, so they add up to its balance."""

from dataclasses import dataclass
from enum import auto
from typing import Any

import numpy as np

from realmwar.core.table import NO_INDEX, IntArray, ObjectArray, Table
from realmwar.core.text import LabeledIntEnum


class ReportEntryKind(LabeledIntEnum):
    """Reports store these numbers, so a new kind goes at the end."""

    SYSTEM_OFF = 0
    NO_SUCH_COMMANDER = auto()
    NO_SUCH_UNIT = auto()
    NO_SUCH_REGION = auto()
    NO_SUCH_TROOPS = auto()
    NO_WAY = auto()
    NO_ROUTE = auto()
    NO_SHIPS = auto()
    NOT_HELD = auto()
    NO_RECRUITS = auto()
    NO_MONEY = auto()
    NO_VACANCY = auto()
    TOO_MANY_SPIES = auto()
    TERM_UNSERVED = auto()
    WAY_TOO_LONG = auto()
    WORLD_FULL = auto()
    NO_HANDOVER = auto()
    BESIEGED_IN = auto()
    LAID_UP = auto()
    AWAITS_FORCE = auto()
    LEVY_WAITS = auto()
    LEVY_HELD_BACK = auto()
    MARCHED = auto()
    ARRIVED = auto()
    TOOK_OVER = auto()
    STOPPED = auto()
    TURNED_BACK = auto()
    MARCH_ABANDONED = auto()
    DESTINATION_FELL = auto()
    LEFT_BEHIND = auto()
    ATTRITION = auto()
    STORM = auto()
    HARD_MARCH = auto()
    DECLINED = auto()
    ENEMY_DECLINED = auto()
    CAUGHT = auto()
    FORCED_TO_FIGHT = auto()
    MANOEUVRED = auto()
    HARASSED = auto()
    WON = auto()
    DREW = auto()
    LOST = auto()
    TOOK_SHELTER = auto()
    RETREATED = auto()
    TOOK_SHIP = auto()
    CUT_OFF = auto()
    RELIEF_FAILED = auto()
    BESIEGING = auto()
    BESIEGED = auto()
    SIEGE_LIFTED = auto()
    KEPT_FROM_CITY = auto()
    REPULSED = auto()
    HELD_WALLS = auto()
    STORMED = auto()
    BRIBED = auto()
    BRIBE_REFUSED = auto()
    TOOK_BY_ASSAULT = auto()
    TOOK_BY_SURRENDER = auto()
    TOOK_UNDEFENDED = auto()
    FELL_BY_ASSAULT = auto()
    FELL_BY_SURRENDER = auto()
    FELL_UNDEFENDED = auto()
    GARRISON_LOST = auto()
    SACKED = auto()
    ATE_STORES = auto()
    HUNGRY = auto()
    STARVED = auto()
    WINTERED = auto()
    STARTING_FUNDS = auto()
    REVENUE = auto()
    UPKEEP = auto()
    UNPAID = auto()
    DESERTED = auto()
    RECRUITED = auto()
    UNITS_ENLARGED = auto()
    DISBANDED = auto()
    REVOLTED = auto()
    REBELS_ROSE = auto()
    APPOINTED = auto()
    DISMISSED = auto()
    RANKED = auto()
    FELL_ILL = auto()
    WOUNDED = auto()
    SURVIVED_PLOT = auto()
    DIED_OF_ILLNESS = auto()
    DIED_OF_WOUNDS = auto()
    ASSASSINATED = auto()
    ESCAPED = auto()
    CAPTURED = auto()
    REBELLED = auto()
    DEFECTED = auto()
    CHIEF_DIED = auto()
    SPIES_PLACED = auto()
    SPIES_STRUCK = auto()
    WAR_DECLARED = auto()
    WAR_ENDED = auto()
    SAW_ARMY = auto()
    SAW_FLEET = auto()


@dataclass(frozen=True)
class ReportEntries(Table):
    realm: IntArray
    """The recipient. An entry holds only what this realm may know."""
    kind: IntArray
    region: IntArray
    other: IntArray
    """Another realm, or NO_INDEX."""
    subject: ObjectArray
    """The key of a commander, a unit or a troop type; or empty."""
    name: ObjectArray
    """The name of the subject or of a second region, or other text for the template's `{name}`."""
    men: IntArray
    """The change in the realm's men."""
    money: IntArray
    """The change in its treasury."""
    figure: IntArray
    """A numeric parameter whose meaning depends on `kind`."""

    @classmethod
    def from_columns(cls, kind: IntArray | int, realm: IntArray, **overrides: Any) -> "ReportEntries":
        """Return one entry for each element of `realm`. `kind` and each of `overrides` is an array or a scalar."""
        defaults = {"kind": kind, "region": NO_INDEX, "other": NO_INDEX, "men": 0, "money": 0, "figure": 0}
        columns: dict[str, Any] = {
            name: np.full(len(realm), overrides.get(name, default), np.int64) for name, default in defaults.items()
        }
        for name in ("subject", "name"):
            columns[name] = np.full(len(realm), overrides.get(name, ""), np.object_)
        return cls(realm=realm, **columns)
