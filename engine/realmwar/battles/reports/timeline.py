"""The sentence templates of a battle's timeline. None reveals a number of men."""

from functools import cache
from typing import Any

from realmwar.battles.kernel.enums import BattleEventType, MoraleCheckCause, OrderType
from realmwar.diplomacy.relations import Side

EVENT_TEMPLATES = {
    BattleEventType.OPENED_FIRE: "{unit} began shooting at {other}.",
    BattleEventType.OUT_OF_AMMUNITION: "{unit} ran out of ammunition.",
    BattleEventType.CONTACT: "{unit} came to blows with {other}.",
    BattleEventType.CHARGE_STOPPED: "{unit} charged {other} and was stopped.",
    BattleEventType.BROKE_THROUGH: "{unit} charged {other} and broke through.",
    BattleEventType.OUTFLANKED: "{unit} was outflanked.",
    BattleEventType.GOT_AWAY: "{unit} broke away from {other}.",
    BattleEventType.PURSUIT: "{unit} cut down the fleeing men of {other}.",
    BattleEventType.ORDER: "{unit} was given the order {order}.",
    BattleEventType.LEADER_FELL: "The leader of {unit} fell.",
    BattleEventType.GENERAL_FELL: "The general fell among the men of {unit}.",
    BattleEventType.SHAKEN: "{unit} was shaken {cause_text}.",
    BattleEventType.ROUTED: "{unit} was routed {cause_text}.",
    BattleEventType.DESTROYED: "{unit} was destroyed.",
    BattleEventType.WITHDREW: "{unit} left the field in good order.",
    BattleEventType.PLAN_EVENT: "The event {other} came true.",
}
MORALE_CAUSE_TEXTS = {
    MoraleCheckCause.LOSSES: "by heavy losses",
    MoraleCheckCause.FLANK_ATTACK: "by {other}'s attack on its flank",
    MoraleCheckCause.REAR_ATTACK: "by {other}'s attack on its rear",
    MoraleCheckCause.CHARGE: "by the charge of {other}",
    MoraleCheckCause.PUSHED_BACK: "as {other} pushed it back",
    MoraleCheckCause.FRIEND_BROKE: "on seeing {other} break",
    MoraleCheckCause.LEADER_FELL: "by the death of its leader",
    MoraleCheckCause.GENERAL_FELL: "by the death of the general",
    MoraleCheckCause.SURROUNDED: "on being surrounded",
    MoraleCheckCause.LOSING: "on seeing its side give way",
}
BATTLE_END_TEMPLATES = {
    Side.ATTACKER: "The attackers had won the field.",
    Side.DEFENDER: "The defenders had won the field.",
    Side.NEUTRAL: "The battle ended with no winner.",
}


@cache
def get_entry_template(event_type: int, detail: int) -> tuple[dict[str, Any], str]:
    """Return the fields shared by entries of `event_type` and `detail`, and a template with `{unit}` and `{other}`.

    `detail` is a `Side`, an `OrderType` or a `MoraleCheckCause`, depending on `event_type`.
    """
    shared_fields: dict[str, Any] = {"kind": BattleEventType(event_type).label, "cause": None}
    if event_type == BattleEventType.DECIDED:
        return shared_fields, BATTLE_END_TEMPLATES[Side(detail)]
    if event_type == BattleEventType.ORDER:
        shared_fields["order"] = OrderType(detail).label
    elif event_type in (BattleEventType.SHAKEN, BattleEventType.ROUTED):
        shared_fields["cause"] = MoraleCheckCause(detail).label
    cause_text = MORALE_CAUSE_TEXTS[MoraleCheckCause(detail)] if shared_fields["cause"] else ""
    template = EVENT_TEMPLATES[BattleEventType(event_type)]
    return shared_fields, template.format(unit="{unit}", other="{other}", cause_text=cause_text, **shared_fields)
