"""The rules for declaring, offering and accepting a relation, which stored games and the library share."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from realmwar.core.errors import ConflictError, ValidationError
from realmwar.core.table import to_bool_array, to_int_array
from realmwar.diplomacy.relations import Relation, make_neutral_relations
from realmwar.diplomacy.ruleset import DiplomacyRules
from realmwar.diplomacy.treaties import Treaties, apply_treaties, get_notice_turns
from realmwar.turns.pending import ACCEPTED, DECLARED, OFFERED


@dataclass(frozen=True)
class TreatyRecord:
    """A declaration, an open offer or an accepted offer from `realm` to `other`."""

    realm: int
    """A database id or a row index, as is `other`."""
    other: int
    relation: int
    state: str
    turn: int
    """The turn that was open when it was made."""
    effective_turn: int | None = None
    """None for an open offer."""
    last_turn: int | None = None
    """The last turn in which an offer can be accepted. None for a declaration."""
    id: int | None = None
    """None until the caller has stored it."""


@dataclass(frozen=True)
class TreatyChange:
    """What the caller must store: `treaty` is created or updated, and the `superseded` treaties are cancelled.

    A repeated declaration or offer gives the existing treaty, which has an `id`, and changes nothing.
    """

    treaty: TreatyRecord
    superseded: Sequence[TreatyRecord] = ()


@dataclass(frozen=True)
class Negotiation:
    """The state between two realms, from the side of `realm`, which is the one that acts."""

    realm: int
    other: int
    relation: int
    """The relation after the last resolved turn."""
    treaties: Sequence[TreatyRecord]
    """The pair's open offers and the treaties that no turn has applied yet, in both directions, oldest first."""
    open_turn: int
    rules: DiplomacyRules

    def __post_init__(self) -> None:
        if self.realm == self.other:
            raise ValidationError("a realm has no relation with itself")

    def declare_relation(self, relation: Relation) -> TreatyChange:
        """Lower the relation after the notice period, and cancel the pair's open offers."""
        eventual = self._compute_relation()
        declarations = [treaty for treaty in self.treaties if treaty.state == DECLARED and treaty.relation == relation]
        if declarations and relation == eventual:
            return TreatyChange(declarations[-1])
        if relation >= eventual:
            raise ConflictError(f"a declaration must lower the relation, which is to be {eventual.label}", "not_lower")
        effective_turn = self.open_turn + get_notice_turns(self._compute_relation(self.open_turn), self.rules)
        declaration = TreatyRecord(self.realm, self.other, relation.value, DECLARED, self.open_turn, effective_turn)
        return TreatyChange(declaration, self._list_open_offers())

    def offer_relation(self, relation: Relation) -> TreatyChange:
        """Offer to raise the relation, and cancel any earlier offer by `realm`."""
        earlier_offers = [offer for offer in self._list_open_offers() if offer.realm == self.realm]
        for offer in earlier_offers:
            if offer.relation == relation and offer.turn == self.open_turn:
                return TreatyChange(offer)
        if relation <= (eventual := self._compute_relation()):
            raise ConflictError(f"an offer must raise the relation, which is to be {eventual.label}", "not_higher")
        last_turn = self.open_turn + self.rules.offer_turns
        offer = TreatyRecord(self.realm, self.other, relation.value, OFFERED, self.open_turn, last_turn=last_turn)
        return TreatyChange(offer, earlier_offers)

    def accept_offer(self, offer: TreatyRecord) -> TreatyChange:
        """Make the open `offer` effective in the open turn.

        This cancels the pair's treaties that are due in the open turn or later, and its offers that are no higher.
        """
        due_treaties = [treaty for treaty in self.treaties if (treaty.effective_turn or 0) >= self.open_turn]
        lower_offers = [
            rival for rival in self._list_open_offers() if rival != offer and rival.relation <= offer.relation
        ]
        return TreatyChange(replace(offer, state=ACCEPTED, effective_turn=self.open_turn), due_treaties + lower_offers)

    def _list_open_offers(self) -> list[TreatyRecord]:
        return [treaty for treaty in self.treaties if treaty.state == OFFERED]

    def _compute_relation(self, turn: int | None = None) -> Relation:
        """Return the relation in `turn` or, by default, once every notice period has ended."""
        relations = make_neutral_relations(2)
        relations[0, 1] = relations[1, 0] = self.relation
        for due_turn in sorted({treaty.effective_turn for treaty in self.treaties if treaty.effective_turn}):
            if turn is not None and due_turn > turn:
                break
            due_treaties = [treaty for treaty in self.treaties if treaty.effective_turn == due_turn]
            relations = apply_treaties(
                relations,
                Treaties(
                    to_int_array(0 for _ in due_treaties),
                    to_int_array(1 for _ in due_treaties),
                    to_int_array(treaty.relation for treaty in due_treaties),
                    to_bool_array(treaty.state == ACCEPTED for treaty in due_treaties),
                ),
            )
        return Relation(relations[0, 1])
