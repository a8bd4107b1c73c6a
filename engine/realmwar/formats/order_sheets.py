"""Order sheets: all of one realm's orders for a turn, and the procedure that submits them to a game."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Generic, TypeVar

from pydantic import Field

from realmwar.campaign.orders.validation import CampaignOrderSheet
from realmwar.core.errors import ConflictError, RequestError, ValidationError, ValidationIssue
from realmwar.core.schema import Key, parse_schema
from realmwar.diplomacy.relations import Relation, RelationLabel
from realmwar.formats.documents import Document
from realmwar.formats.world_files.schema import WORLD_FORMAT_VERSION, FormatVersion
from realmwar.state.units import Stance, StanceLabel

RealmT = TypeVar("RealmT")
IssuesBySheet = list[tuple[int, ValidationIssue]]
"""Each issue with the index of its sheet. Its path starts at that sheet."""


class OrderSheetFile(CampaignOrderSheet):
    format: FormatVersion = WORLD_FORMAT_VERSION
    realm: Key
    turn: int | None = Field(None, ge=1)
    """The turn that the sheet is for. It is rejected in any other turn."""
    stances: dict[Key, StanceLabel] = {}
    """The new stance, by unit key."""
    declare: dict[Key, RelationLabel] = {}
    """A lower relation, by realm key."""
    offer: dict[Key, RelationLabel] = {}
    """A higher relation, by realm key."""
    accept: list[Key] = []
    """The keys of the realms whose open offers are accepted."""


class OrderReceiver(ABC, Generic[RealmT]):
    """A game that takes orders: a stored game, or a world in memory. `str(realm)` must be a realm's display name.

    Each method raises `RequestError` to reject its order.
    """

    @property
    @abstractmethod
    def open_turn(self) -> int:
        """The number of the turn that orders count for."""

    @abstractmethod
    def get_realm(self, key: str) -> RealmT: ...

    def begin_sheet(self, realm: RealmT) -> None:
        """Called before the first order of the sheet of `realm`."""

    @abstractmethod
    def order_stances(self, realm: RealmT, stances: Mapping[str, Stance]) -> None: ...

    @abstractmethod
    def declare_relation(self, realm: RealmT, other: RealmT, relation: Relation) -> None: ...

    @abstractmethod
    def offer_relation(self, realm: RealmT, other: RealmT, relation: Relation) -> None: ...

    @abstractmethod
    def accept_open_offer(self, sender: RealmT, recipient: RealmT) -> bool:
        """Accept the open offer from `sender` to `recipient`. Return False if there is none."""

    @abstractmethod
    def list_agreed_relations(self, sender: RealmT, recipient: RealmT) -> list[int]:
        """Return the relation of each offer from `sender` that `recipient` has accepted in the open turn."""

    @abstractmethod
    def submit_campaign_orders(self, realm: RealmT, sheet: OrderSheetFile) -> None: ...


def submit_order_sheets(receiver: OrderReceiver[RealmT], documents: Sequence[Document]) -> IssuesBySheet:
    """Submit each document as an order sheet, and return the issues of all of them.

    If there is any issue, the caller must discard the state of `receiver`. Every offer is made before any is accepted,
    whatever the order of `documents`. Submitting the same sheets again changes nothing.
    """
    issues: IssuesBySheet = []
    submitted: list[tuple[int, OrderSheetFile, RealmT]] = []
    source_by_realm: dict[str, str] = {}
    for index, document in enumerate(documents):
        with _collect_issues(issues, index, document):
            sheet = parse_schema(OrderSheetFile, document.data)
            if sheet.realm in source_by_realm:
                message = f"{source_by_realm[sheet.realm]} is also a sheet for '{sheet.realm}'; merge the two"
                raise ValidationError([ValidationIssue(("realm",), message)])
            source_by_realm[sheet.realm] = document.source
            submitted.append((index, sheet, _submit_sheet(receiver, sheet)))
    for index, sheet, realm in submitted:
        with _collect_issues(issues, index, documents[index]):
            _accept_offers(receiver, realm, sheet.accept)
    return issues


def _submit_sheet(receiver: OrderReceiver[RealmT], sheet: OrderSheetFile) -> RealmT:
    """Submit all of `sheet` except `accept`, and return its realm."""
    if sheet.turn not in (None, receiver.open_turn):
        message = f"orders now count for turn {receiver.open_turn}, not {sheet.turn}"
        raise ValidationError([ValidationIssue(("turn",), message)])
    with _locate_errors("realm"):
        realm = receiver.get_realm(sheet.realm)
    receiver.begin_sheet(realm)
    if sheet.stances:
        with _locate_errors("stances"):
            receiver.order_stances(realm, {key: Stance.from_label(label) for key, label in sheet.stances.items()})
    for key, label in sheet.declare.items():
        with _locate_errors("declare", key):
            receiver.declare_relation(realm, receiver.get_realm(key), Relation.from_label(label))
    for key, label in sheet.offer.items():
        with _locate_errors("offer", key):
            recipient, relation = receiver.get_realm(key), Relation.from_label(label)
            if relation not in receiver.list_agreed_relations(realm, recipient):
                receiver.offer_relation(realm, recipient, relation)
    receiver.submit_campaign_orders(realm, sheet)
    return realm


def _accept_offers(receiver: OrderReceiver[RealmT], realm: RealmT, sender_keys: Sequence[str]) -> None:
    for index, key in enumerate(sender_keys):
        with _locate_errors("accept", index):
            sender = receiver.get_realm(key)
            if not receiver.accept_open_offer(sender, realm) and not receiver.list_agreed_relations(sender, realm):
                raise ConflictError(f"{sender} has no open offer to {realm}")


@contextmanager
def _locate_errors(*path: str | int) -> Iterator[None]:
    """Raise a `RequestError` from the block as a `ValidationError` at `path`."""
    try:
        yield
    except RequestError as error:
        raise ValidationError([ValidationIssue(path, str(error))]) from None


@contextmanager
def _collect_issues(issues: IssuesBySheet, index: int, document: Document) -> Iterator[None]:
    """Suppress a `ValidationError` from the block, and append its issues, with their lines, to `issues`."""
    try:
        with document.add_error_locations():
            yield
    except ValidationError as error:
        issues += [(index, issue) for issue in error.issues]
