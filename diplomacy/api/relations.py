"""The relations between realms."""

from bisect import bisect_left, bisect_right
from functools import partial

import numpy as np
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from typing_extensions import TypedDict

from accounts.api.viewsets import GameScopedViewSet
from common.api.pagination import PageQuery
from common.api.schemas import (
    RelationString,
)
from common.api.validation import validate_request
from common.bulk import read_columns
from diplomacy.queries import compute_expected_relations, load_current_relations
from realmwar.core.schema import Key
from realmwar.core.table import to_int_array
from realmwar.diplomacy.relations import Relation

_RELATION_LABELS = Relation.get_labels()


class RelationDict(TypedDict):
    between: list[str]
    """The keys of two realms, sorted."""
    relation: RelationString
    """The relation in the open turn, according to the treaties that the caller can see."""
    standing: RelationString
    """The relation until the next turn is resolved."""
    eventual: RelationString
    """The relation after all notice periods have ended."""


class RelationQuery(PageQuery):
    realm: Key | None = None
    """Lists only this realm's relations."""


@extend_schema(tags=["Diplomacy"])
class RelationViewSet(GameScopedViewSet):
    @extend_schema(operation_id="list_relations", responses=RelationDict)
    @validate_request(query=RelationQuery)
    def list(self, request: Request, game: str, query: RelationQuery) -> Response:
        """List the relations between all realms. Pairs that are omitted are neutral."""
        access = self.access
        pks, keys_in_id_order = read_columns(access.game.realms.order_by("id"), ["id", "key"])
        realm_ids, keys = to_int_array(pks), sorted(keys_in_id_order)
        key_order = to_int_array(sorted(range(len(keys)), key=keys_in_id_order.__getitem__))
        requested_realm_id = dict(zip(keys_in_id_order, pks, strict=True)).get(query.realm)
        current = load_current_relations(access.game, realm_ids, requested_realm_id)
        compute_expected = partial(compute_expected_relations, access.game, access.realm, current, realm_ids)
        matrices = np.stack([compute_expected(access.game.open_turn), current, compute_expected()])
        matrices = matrices[:, key_order][:, :, key_order]
        is_listed = np.triu((matrices != Relation.NEUTRAL).any(axis=0), 1)
        if query.realm:
            is_requested = np.array([key == query.realm for key in keys], np.bool_)
            is_listed &= is_requested | is_requested[:, None]
        if cursor_keys := query.decode_cursor([str, str]):
            row_start, row_stop = bisect_left(keys, cursor_keys[0]), bisect_right(keys, cursor_keys[0])
            is_listed[:row_start] = False
            is_listed[row_start:row_stop, : bisect_right(keys, cursor_keys[1])] = False

        def serialize_pair(row: int, column: int) -> RelationDict:
            relation, standing, eventual = (_RELATION_LABELS[value] for value in matrices[:, row, column].tolist())
            pair = [keys[row], keys[column]]
            return {"between": pair, "relation": relation, "standing": standing, "eventual": eventual}

        relations = [serialize_pair(row, column) for row, column in np.argwhere(is_listed)[: query.limit + 1].tolist()]
        page = self.paginator.paginate_rows(relations, request, query.limit, lambda relation: relation["between"])
        return self.get_paginated_response(page)
