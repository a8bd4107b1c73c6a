"""The explanation of each realm's choice of side, as a reason code and a sentence."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from realmwar.diplomacy.choices import ChoiceReason
from realmwar.diplomacy.relations import Relation, Side

REDACTED_REASON_CODE = "kept_out"
"""Replaces a reason code that would reveal another realm's stances."""
MAX_NAMED_UNITS = 3

_RELATION_PREDICATES = {
    Relation.HATRED: "hates",
    Relation.WAR: "is at war with",
    Relation.NEUTRAL: "is neutral toward",
    Relation.PEACE: "is at peace with",
    Relation.ALLIANCE: "is allied with",
    Relation.FEDERATION: "is federated with",
}
_RELATION_CLAUSES = {
    Relation.HATRED: "which it hates",
    Relation.WAR: "with which it is at war",
    Relation.NEUTRAL: "toward which it is neutral",
    Relation.PEACE: "with which it is at peace",
    Relation.ALLIANCE: "with which it is allied",
    Relation.FEDERATION: "with which it is federated",
}
_ATTACK_TEMPLATE = (
    "{realm} attacked {defender}, {relation_clause}: {units} had {stance_phrase} that attacks such a realm."
)
_REASON_TEMPLATES = {
    ChoiceReason.ATTACKS: _ATTACK_TEMPLATE,
    ChoiceReason.ATTACKS_DISOWNED: (
        _ATTACK_TEMPLATE + " The realm disowned the attack, so its other units were not willing."
    ),
    ChoiceReason.ATTACKED: "{realm} defended itself against {attacker}.",
    ChoiceReason.SUPPORT_TABLE: "{realm} joined {leader}'s side: it {relations_phrase}.",
    ChoiceReason.BETTER_RELATIONS: (
        "{realm} joined {leader}'s side: taking its relations with each side from the lowest up, the first "
        "difference is {better_relation} on this side against {worse_relation} on the other."
    ),
    ChoiceReason.TABLE_NEUTRAL: "{realm} stayed out: it {relations_phrase}.",
    ChoiceReason.EVEN_RELATIONS: (
        "{realm} stayed out: its relations with {attacker}'s side and {defender}'s side are even."
    ),
    ChoiceReason.EVASIVE: "{realm} stayed out: all its units there are evasive.",
    ChoiceReason.ENEMY_ON_SIDE: (
        "{realm} stayed out: it would not stand beside its enemy {veto_realm} on {leader}'s side."
    ),
    ChoiceReason.FEDERATE_OPPOSITE: (
        "{realm} stayed out: joining {leader}'s side would set it against {veto_realm}, with which it is federated."
    ),
    ChoiceReason.ATTACK_DISOWNED: (
        "{realm} stayed out: it would have joined {attacker}, but {attacker} disowned the attack."
    ),
    ChoiceReason.ALREADY_FACED: "{realm} stayed out: it has already faced {veto_realm} there this turn.",
    ChoiceReason.NO_QUARREL: "{realm} did not fight: nobody there would attack anybody.",
    ChoiceReason.ALONE: "{realm} did not fight: no other realm has such forces there.",
}


@dataclass(frozen=True)
class NamedKey:
    key: str
    name: str = ""

    def __str__(self) -> str:
        return self.name or self.key


@dataclass(frozen=True)
class InitiatingUnit:
    """A unit whose stance caused an attack."""

    unit: NamedKey
    stance: str


@dataclass(frozen=True)
class Party:
    """One realm's choice in one confrontation, or in a theatre without one: a row of `SideChoices` with names."""

    realm: NamedKey
    side: Side
    reason: ChoiceReason
    preferred_side: Side
    to_attacker: Relation
    to_defender: Relation
    uses_support_table: bool
    """Whether the ruleset's `method` is `largest_army`."""
    attacker: NamedKey | None = None
    defender: NamedKey | None = None
    veto_realm: NamedKey | None = None
    initiating_units: Sequence[InitiatingUnit] = ()
    """The units that initiated the attack. Empty except for the lead attacker."""

    def explain_choice(self, *, is_insider: bool = True) -> dict[str, Any]:
        """Return the choice as a JSON document. It reveals stances only if `is_insider`: to the realm or a master."""
        is_redacted = self.reason == ChoiceReason.EVASIVE and not is_insider
        text = f"{self.realm} stayed out for reasons of its own." if is_redacted else self._format_sentence(is_insider)
        return {
            "realm": self.realm.key,
            "name": str(self.realm),
            "side": self.side.label,
            "reason": REDACTED_REASON_CODE if is_redacted else self.reason.label,
            "text": text,
            "because_of": [realm.key for realm in self._list_deciding_realms()],
            "units": [initiator.unit.key for initiator in self.initiating_units],
            "cell": self._describe_table_cell(is_insider),
        }

    def _list_deciding_realms(self) -> list[NamedKey]:
        realms = [self.veto_realm] if self.veto_realm else [self.attacker, self.defender]
        return [realm for realm in realms if realm and realm != self.realm]

    def _list_initiating_stances(self) -> list[str]:
        return list(dict.fromkeys(initiator.stance for initiator in self.initiating_units))

    def _describe_table_cell(self, is_insider: bool) -> dict[str, Any] | None:
        if self.initiating_units:
            stances = self._list_initiating_stances() if is_insider else []
            return {"table": "attack", "row": self.to_defender.label, "columns": stances}
        if self.uses_support_table and self.attacker and self.reason != ChoiceReason.ATTACKED:
            return {"table": "support", "row": self.to_defender.label, "columns": [self.to_attacker.label]}
        return None

    def _format_sentence(self, is_insider: bool) -> str:
        to_attacker, to_defender = _RELATION_PREDICATES[self.to_attacker], _RELATION_PREDICATES[self.to_defender]
        worse_relation, better_relation = sorted((self.to_attacker, self.to_defender))
        if worse_relation == better_relation:
            relations_phrase = f"{to_attacker} both {self.attacker} and {self.defender}"
        else:
            relations_phrase = f"{to_attacker} {self.attacker} and {to_defender} {self.defender}"
        return _REASON_TEMPLATES[self.reason].format(
            realm=self.realm,
            attacker=self.attacker,
            defender=self.defender,
            veto_realm=self.veto_realm,
            leader=self.attacker if self.preferred_side == Side.ATTACKER else self.defender,
            relation_clause=_RELATION_CLAUSES[self.to_defender],
            relations_phrase=relations_phrase,
            better_relation=better_relation.label,
            worse_relation=worse_relation.label,
            units=format_name_list([str(initiator.unit) for initiator in self.initiating_units], MAX_NAMED_UNITS),
            stance_phrase=f"a stance ({', '.join(self._list_initiating_stances())})" if is_insider else "a stance",
        )


def format_name_list(names: Sequence[str], max_items: int) -> str:
    """Join `names` as 'A, B and C', or as 'A, B and 5 more' if there are more than `max_items`."""
    items = [*names[: max_items - 1], f"{len(names) - max_items + 1} more"] if len(names) > max_items else list(names)
    return " and ".join([", ".join(items[:-1]), items[-1]]) if len(items) > 1 else "".join(items)
