"""The entries of a world file's `pending` list. Turn 1 is the first turn that is resolved from the file."""

from collections.abc import Hashable
from typing import Annotated, Any, Literal, get_args

from pydantic import BeforeValidator, Field, ValidationInfo, field_validator

from realmwar.battles.plans.standing import ArmyPlan
from realmwar.campaign.orders.schemas import ORDER_SCHEMAS_BY_KIND
from realmwar.campaign.orders.table import get_order_subject
from realmwar.core.errors import ValidationError, ValidationIssue, format_unknown_name, format_value
from realmwar.core.schema import Key, Schema, parse_schema
from realmwar.diplomacy.relations import RelationLabel
from realmwar.state.units import StanceLabel

MAX_TREATY_TURN = 1000
OrderTurn = Annotated[int, Field(ge=1, le=2)]
"""2 is for an order that was given while turn 1 was sealed."""
TreatyTurn = Annotated[int, Field(ge=1, le=MAX_TREATY_TURN)]


class PendingDeclaration(Schema):
    kind: Literal["declaration"]
    realm: Key
    other: Key
    relation: RelationLabel
    effective_turn: TreatyTurn = 1


class PendingAgreement(Schema):
    """An offer by `realm` that `other` has accepted."""

    kind: Literal["agreement"]
    realm: Key
    other: Key
    relation: RelationLabel
    effective_turn: OrderTurn = 1


class PendingOffer(Schema):
    kind: Literal["offer"]
    realm: Key
    other: Key
    relation: RelationLabel
    turn: int = Field(1, ge=0, le=2)
    """The turn in which it was made; 0 for any before turn 1."""
    last_turn: TreatyTurn = 1
    """The last turn in which it can be accepted."""


class PendingUnitOrder(Schema):
    kind: Literal["stance", "unit_cap"]
    unit: Key
    stance: StanceLabel
    effective_turn: OrderTurn = 1


class PendingRealmCap(Schema):
    kind: Literal["realm_cap"]
    realm: Key
    stance: StanceLabel
    effective_turn: OrderTurn = 1


class UnitCapLock(Schema):
    """A game master's cap on a unit, which its ruler cannot exceed."""

    kind: Literal["unit_cap_lock"]
    unit: Key
    stance: StanceLabel


class RealmCapLock(Schema):
    """A game master's cap on a realm, which its ruler cannot exceed."""

    kind: Literal["realm_cap_lock"]
    realm: Key
    stance: StanceLabel


class PendingPlan(ArmyPlan):
    kind: Literal["plan"]
    realm: Key
    key: Key
    effective_turn: OrderTurn = 1


class PendingPlanDeletion(Schema):
    kind: Literal["plan_deletion"]
    realm: Key
    key: Key
    effective_turn: OrderTurn = 1


class PendingCampaignOrder(Schema):
    kind: Literal["stand_in", "dismiss", "appoint", "rank", "disband", "combat", "march", "recruit", "spy"]
    realm: Key
    order: dict[str, Any]
    """The fields of a campaign order of that kind."""
    effective_turn: OrderTurn = 1

    @field_validator("order")
    @classmethod
    def _validate_order(cls, order: dict[str, Any], info: ValidationInfo) -> dict[str, Any]:
        try:
            return parse_schema(ORDER_SCHEMAS_BY_KIND[info.data["kind"]], order).model_dump()
        except ValidationError as error:
            raise ValueError("; ".join(map(str, error.issues))) from None


TreatyEntry = PendingDeclaration | PendingAgreement | PendingOffer
PendingEntry = (
    TreatyEntry
    | PendingUnitOrder
    | PendingRealmCap
    | UnitCapLock
    | RealmCapLock
    | PendingPlan
    | PendingPlanDeletion
    | PendingCampaignOrder
)
SCHEMAS_BY_KIND: dict[str, type[Schema]] = {
    kind: schema for schema in get_args(PendingEntry) for kind in get_args(schema.model_fields["kind"].annotation)
}


def _parse_entry(entry: object) -> Schema:
    """Select the schema by `kind`. A discriminated union would insert the kind into the path of every error."""
    if not isinstance(entry, dict):
        raise ValueError(f"must be a mapping of fields, not {format_value(entry)}")
    if not isinstance(kind := entry.get("kind"), str) or kind not in SCHEMAS_BY_KIND:
        message = "is required" if kind is None else format_unknown_name("kind", kind, SCHEMAS_BY_KIND)
        raise ValidationError([ValidationIssue(("kind",), message)])
    return parse_schema(SCHEMAS_BY_KIND[kind], entry)


PendingList = Annotated[
    list[Annotated[PendingEntry, BeforeValidator(_parse_entry)]],
    BeforeValidator(lambda entries: [] if entries is None else entries),
]


def get_unique_key(entry: PendingEntry) -> Hashable | None:
    """Return the value that no two entries may share. None for a declaration, of which a pair may have any number."""
    match entry:
        case PendingDeclaration():
            return None
        case PendingAgreement():
            return entry.kind, frozenset((entry.realm, entry.other)), entry.effective_turn
        case PendingOffer():
            return entry.kind, entry.realm, entry.other
        case PendingUnitOrder():
            return entry.kind, entry.unit, entry.effective_turn
        case PendingRealmCap():
            return entry.kind, entry.realm, entry.effective_turn
        case UnitCapLock():
            return entry.kind, entry.unit
        case RealmCapLock():
            return entry.kind, entry.realm
        case PendingPlan() | PendingPlanDeletion():
            return "plan", entry.realm, entry.key, entry.effective_turn
        case PendingCampaignOrder():
            return entry.kind, entry.realm, get_order_subject(entry.kind, entry.order), entry.effective_turn
