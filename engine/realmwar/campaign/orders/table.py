"""A turn's campaign orders as one table."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from realmwar.core.table import IntArray, ObjectArray, Table, to_bool_array, to_int_array, to_object_array

OrderRow = tuple[int, str, dict[str, Any]]
"""An order's realm index, kind and fields."""

SUBJECT_FIELDS_BY_KIND = {
    "stand_in": (),
    **dict.fromkeys(("march", "combat", "rank", "dismiss"), ("commander",)),
    **dict.fromkeys(("appoint", "spy"), ("region",)),
    "recruit": ("region", "type"),
    "disband": ("unit",),
}
"""For each kind of order, the fields that name its subject."""


def get_order_subject(kind: str, fields: Mapping[str, Any]) -> str:
    return " ".join(map(fields.__getitem__, SUBJECT_FIELDS_BY_KIND[kind]))


@dataclass(frozen=True)
class CampaignOrderTable(Table):
    """A turn's orders. They refer to entities by key, and no two have the same realm, kind and subject."""

    realm: IntArray
    kind: ObjectArray
    subject: ObjectArray
    details: ObjectArray
    """The order's fields."""

    @classmethod
    def from_rows(cls, rows: Iterable[OrderRow]) -> "CampaignOrderTable":
        """Build the table. A later row replaces an earlier one with the same realm, kind and subject."""
        fields_by_identity = {(realm, kind, get_order_subject(kind, fields)): fields for realm, kind, fields in rows}
        realm, kind, subject = zip(*fields_by_identity, strict=True) if fields_by_identity else ((), (), ())
        return cls(
            to_int_array(realm),
            to_object_array(kind),
            to_object_array(subject),
            to_object_array(fields_by_identity.values()),
        )

    def iter_rows(self) -> Iterator[OrderRow]:
        return zip(self.realm.tolist(), self.kind.tolist(), self.details.tolist(), strict=True)

    def exclude_matching(self, other_orders: "CampaignOrderTable") -> "CampaignOrderTable":
        """Return the orders whose realm, kind and subject are not those of an order in `other_orders`."""
        excluded_identities = set(other_orders._iter_identities())
        return self.take_rows(
            to_bool_array(identity not in excluded_identities for identity in self._iter_identities())
        )

    def _iter_identities(self) -> Iterator[tuple[int, str, str]]:
        return zip(self.realm.tolist(), self.kind.tolist(), self.subject.tolist(), strict=True)

    def get_field_values(self, field_name: str) -> ObjectArray:
        return to_object_array(details[field_name] for details in self.details.tolist())
