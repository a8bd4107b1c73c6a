"""The units that a caller commands, and their stances."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Self

from django.db.models import Q, QuerySet
from drf_spectacular.utils import extend_schema
from pydantic import Field, model_validator
from rest_framework.request import Request
from rest_framework.response import Response
from typing_extensions import TypedDict

from accounts.api.access import GameAccess, Role, filter_commanded_units, filter_governed_realms
from accounts.api.viewsets import GameScopedViewSet
from common.api.pagination import PageQuery
from common.api.schemas import EncodedJSONObject, OrderReceiptDict, StanceString, TurnGuardedRequest, wrap_stored_json
from common.api.validation import validate_request
from common.api.views import get_first_or_404
from realms.actions.stances import RealmUnitChanges, change_units
from realms.queries.units import annotate_pending_caps, annotate_pending_orders, prefilter_by_keys
from realmwar.core.errors import ValidationError, ValidationIssue, format_value
from realmwar.core.schema import Key, Name, RulesetKey, Schema
from realmwar.formats.references import ReferenceValidator
from realmwar.state.units import Stance, StanceLabel

MAX_UNIT_CHANGES = 10_000
_STANCE_LABELS = Stance.get_labels()
_UNIT_COLUMNS = (
    *("key", "name", "realm__key", "region__key", "type", "men", "morale", "full_morale", "must_retreat"),
    *("leader_skill", "overrides", "captain", "meta", "ordered_stance", "ordered_cap", "ordered_turn"),
)


class UnitDict(TypedDict):
    key: str
    name: str
    realm: str
    region: str
    type: str
    men: int
    stance: StanceString
    """As last ordered."""
    stance_cap: StanceString
    """The unit's own cap, as last ordered. Murderous is no cap."""
    effective_stance: StanceString
    """The stance that the turn will use: the lowest of `stance`, `stance_cap` and the realm's cap."""
    effective_turn: int | None
    """The first turn that will use the last stance order; null once a turn has applied it."""
    morale: int
    full_morale: int
    must_retreat: bool
    leader_skill: float
    overrides: dict[str, float]
    """The values in which the unit differs from its troop type."""
    captain: str | None
    meta: EncodedJSONObject | None
    """For game masters only."""


class UnitQuery(PageQuery):
    realm: Key | None = None
    region: Key | None = None
    type: RulesetKey | None = None
    stance: StanceLabel | None = None
    captain: Name | None = None
    search: Name = ""
    """A substring of a name or a key."""


class BaseUnitChange(Schema):
    stance: StanceLabel | None = None
    stance_cap: StanceLabel | None = None
    """A captain may not set this."""
    captain: Name | None = None
    """The captain who may also command the unit, effective at once; empty for none. A captain may not set this."""

    @model_validator(mode="after")
    def _require_any_field(self) -> Self:
        if self.stance is self.stance_cap is self.captain is None:
            raise ValueError("give a stance, a stance_cap or a captain")
        return self


class UnitChange(BaseUnitChange, TurnGuardedRequest):
    pass


class KeyedUnitChange(BaseUnitChange):
    key: Key


class UnitChanges(TurnGuardedRequest):
    units: list[KeyedUnitChange] = Field(max_length=MAX_UNIT_CHANGES)


@extend_schema(tags=["Units"])
class UnitViewSet(GameScopedViewSet):
    def get_queryset(self) -> QuerySet[Any, Any]:
        return annotate_pending_orders(self.access.game, filter_commanded_units(self.access)).values(*_UNIT_COLUMNS)

    @extend_schema(operation_id="list_units", responses=UnitDict)
    @validate_request(query=UnitQuery)
    def list(self, request: Request, game: str, query: UnitQuery) -> Response:
        """List the units that the caller commands: a captain's own, a ruler's realm's, or all for a game master."""
        filters = {
            "realm__key": query.realm,
            "region__key": query.region,
            "type": query.type,
            "captain": query.captain,
            "ordered_stance": query.stance and Stance.from_label(query.stance),
        }
        units = self.get_queryset().filter(**{name: value for name, value in filters.items() if value is not None})
        if query.search:
            units = units.filter(Q(name__icontains=query.search) | Q(key__icontains=query.search))
        return self.get_paginated_response(_serialize_units(self.access, self.paginate_queryset(units)))

    @extend_schema(operation_id="change_units", responses=OrderReceiptDict)
    @validate_request(body=UnitChanges)
    def bulk_partial_update(self, request: Request, game: str, body: UnitChanges) -> Response:
        """Order stances or caps for many units: all of them, or none."""
        realm_ids = validate_commanded_units(self.access, [change.key for change in body.units])
        turn = self._submit_changes({change.key: change for change in body.units}, realm_ids, body.turn)
        return Response(OrderReceiptDict(effective_turn=turn))

    @extend_schema(operation_id="read_unit", responses=UnitDict)
    def retrieve(self, request: Request, game: str, key: str) -> Response:
        """Read a unit that the caller commands."""
        return Response(self._read_unit(key))

    @extend_schema(operation_id="change_unit", responses=UnitDict)
    @validate_request(body=UnitChange)
    def partial_update(self, request: Request, game: str, key: str, body: UnitChange) -> Response:
        """Order a unit's stance or cap.

        The order is accepted at any time, even while a turn is being resolved. `effective_turn` is the first turn that
        uses it.
        """
        units = filter_commanded_units(self.access).filter(key=key)
        realm_id = get_first_or_404(units.values_list("realm", flat=True), "unit", key)
        turn = self._submit_changes({key: body}, {key: realm_id}, body.turn)
        unit = self._read_unit(key)
        unit["effective_turn"] = turn
        return Response(unit)

    def _read_unit(self, key: str) -> UnitDict:
        return _serialize_units(self.access, [get_first_or_404(self.get_queryset().filter(key=key), "unit", key)])[0]

    def _submit_changes(
        self, changes: Mapping[str, BaseUnitChange], realm_ids: Mapping[str, int], expected_turn: int | None
    ) -> int:
        """Return the turn that `changes` count for. Both mappings are by unit key."""
        access = self.access
        changes_by_realm_id: dict[int, RealmUnitChanges] = defaultdict(RealmUnitChanges)
        for key, change in changes.items():
            realm_changes = changes_by_realm_id[realm_ids[key]]
            if change.stance:
                realm_changes.stances[key] = Stance.from_label(change.stance)
            if change.stance_cap:
                realm_changes.caps[key] = Stance.from_label(change.stance_cap)
            if change.captain is not None:
                realm_changes.captains[key] = change.captain
        if any(realm_changes.caps or realm_changes.captains for realm_changes in changes_by_realm_id.values()):
            access.require_role(Role.RULER | Role.MASTER)
        realms = (
            [access.realm] if access.realm else access.game.realms.filter(pk__in=changes_by_realm_id).order_by("key")
        )
        return change_units(
            access.game.pk,
            {realm: changes_by_realm_id[realm.pk] for realm in realms},
            access.actor,
            as_master=access.is_master,
            expected_turn=expected_turn,
        )


def validate_commanded_units(access: GameAccess, keys: Sequence[str]) -> dict[str, int]:
    """Return the realm id by unit key, for the `keys` in a request body's list `units`.

    Raise a ValidationError that names every duplicate key, and every unit that the caller does not command.
    """
    references = ReferenceValidator()
    references.build_key_index("units", keys)
    realm_ids = dict(prefilter_by_keys(filter_commanded_units(access), keys).values_list("key", "realm"))
    issues = [
        ValidationIssue(("units", index, "key"), f"no such unit: {format_value(key)}")
        for index, key in enumerate(keys)
        if key not in realm_ids
    ]
    if issues or references.issues:
        raise ValidationError(issues + references.issues)
    return realm_ids


def _serialize_units(access: GameAccess, rows: Iterable[dict[str, Any]]) -> list[UnitDict]:
    realms = annotate_pending_caps(access.game, filter_governed_realms(access))
    realm_caps, is_master = dict(realms.values_list("key", "ordered_cap")), access.is_master
    return [
        {
            "key": row["key"],
            "name": row["name"] or row["key"],
            "realm": row["realm__key"],
            "region": row["region__key"],
            "type": row["type"],
            "men": row["men"],
            "stance": _STANCE_LABELS[row["ordered_stance"]],
            "stance_cap": _STANCE_LABELS[row["ordered_cap"]],
            "effective_stance": _STANCE_LABELS[
                min(row["ordered_stance"], row["ordered_cap"], realm_caps[row["realm__key"]])
            ],
            "effective_turn": row["ordered_turn"],
            "morale": row["morale"],
            "full_morale": row["full_morale"],
            "must_retreat": row["must_retreat"],
            "leader_skill": row["leader_skill"],
            "overrides": row["overrides"] or {},
            "captain": row["captain"] or None,
            "meta": wrap_stored_json(row["meta"]) if is_master else None,
        }
        for row in rows
    ]
