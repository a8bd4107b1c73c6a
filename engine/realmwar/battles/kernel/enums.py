"""The enums of the kernel. Battle records store their values, so an existing member must keep its value."""

from enum import IntEnum

from realmwar.core.text import LabeledIntEnum


class OrderType(LabeledIntEnum):
    HOLD = 0
    ADVANCE = 1
    ADVANCE_TO = 2
    SEEK_ENEMY = 3
    RUSH = 4
    SKIRMISH = 5
    WITHDRAW = 6
    GARRISON = 7
    DEFEND = 8
    SUPPORT = 9


class UnitStatus(LabeledIntEnum):
    """A unit is standing up to SHAKEN, and on the field up to ROUTED."""

    STEADY = 0
    SHAKEN = 1
    ROUTED = 2
    WITHDREW = 3
    FLED = 4
    DESTROYED = 5


class BattleEventType(LabeledIntEnum):
    """What can happen in a minute. The types from ARRIVED on only trigger orders, and the timeline omits them."""

    OPENED_FIRE = 0
    OUT_OF_AMMUNITION = 1
    CONTACT = 2
    CHARGE_STOPPED = 3
    BROKE_THROUGH = 4
    OUTFLANKED = 5
    GOT_AWAY = 6
    PURSUIT = 7
    ORDER = 8
    LEADER_FELL = 9
    GENERAL_FELL = 10
    SHAKEN = 11
    ROUTED = 12
    DESTROYED = 13
    WITHDREW = 14
    PLAN_EVENT = 15
    DECIDED = 16
    ARRIVED = 32
    VICTORY = 33
    UNDER_FIRE = 34
    ENEMY_NEAR = 35


class MoraleCheckCause(LabeledIntEnum):
    """The source of the strain that caused a morale check."""

    LOSSES = 0
    FLANK_ATTACK = 1
    REAR_ATTACK = 2
    CHARGE = 3
    PUSHED_BACK = 4
    FRIEND_BROKE = 5
    LEADER_FELL = 6
    GENERAL_FELL = 7
    SURROUNDED = 8
    LOSING = 9


class LogicOperator(LabeledIntEnum):
    OR = 0
    AND = 1
    XOR = 2
    NOT = 3


class ConditionType(LabeledIntEnum):
    """What one input of a trigger or logic element tests."""

    UNIT_DESTROYED = 0
    FORMATION_DESTROYED = 1
    LINE_CROSSED = 2
    UNIT_ENGAGED = 3
    MINUTE_REACHED = 4
    ELEMENT = 5


class Anchor(IntEnum):
    """The origin of a position in a plan. NOWHERE means that the plan gives no position."""

    NOWHERE = 0
    FIELD = 1
    OWN_PART = 2
    """x is measured from the centre of the realm's sector of the line."""


class BattleRollPurpose(IntEnum):
    """What a random number is drawn for. A morale check adds its index within the minute to MORALE."""

    ROUNDING = 0
    FORTUNE = 1
    PRECEDENCE = 2
    WING = 3
    LEADER = 4
    ADVANTAGE = 5
    FEATURE = 6
    KEY_POINT = 7
    MORALE = 16
