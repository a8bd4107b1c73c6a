"""How rollback and pruning treat each model.

A test fails if a model that belongs to a game is neither here nor in `TABLE_MAPPINGS`.
"""

from collections.abc import Callable

from django.db.models import Model, Q

from accounts.models import Invitation
from battles.models import Battle, BattleReportAccess, PlanOrder
from campaign.models import CampaignOrder, TurnReport
from diplomacy.models import Treaty
from realms.models import Event, MasterCap, RealmCapOrder, RulesetVersion, StanceOrder, UnitCapOrder
from turns.models import (
    Batch,
    Checkpoint,
    FormerPlayer,
    OrderSnapshot,
    Readiness,
    RemovedRealm,
    Rollback,
    Schedule,
    Snapshot,
    Turn,
)

SinceTurnCondition = Callable[[int], Q]
"""Builds the condition for the rows that belong to a given turn or a later one."""


def _build_since_turn_condition(turn: int) -> Q:
    return Q(turn__gte=turn)


ORDER_MODEL_FILTERS: dict[type[Model], SinceTurnCondition] = {
    StanceOrder: _build_since_turn_condition,
    CampaignOrder: _build_since_turn_condition,
    UnitCapOrder: _build_since_turn_condition,
    RealmCapOrder: _build_since_turn_condition,
    MasterCap: lambda turn: Q(pk__isnull=False),
    PlanOrder: _build_since_turn_condition,
    Treaty: lambda turn: Q(turn__gte=turn) | Q(effective_turn__gte=turn) | Q(last_turn__gte=turn),
}
"""Sealing copies the pending rows to an `OrderSnapshot`, a rollback restores them, and pruning deletes older rows."""

REPORT_MODEL_FILTERS: dict[type[Model], SinceTurnCondition] = {
    BattleReportAccess: lambda turn: Q(battle__turn__gte=turn),
    TurnReport: _build_since_turn_condition,
}
"""Rows that `store_turn` writes. A rollback moves them to `Rollback.rows`, and pruning deletes old ones."""

REALM_HISTORY_FILTERS: dict[type[Model], Callable[[int], Q]] = {
    Treaty: lambda realm_id: Q(realm=realm_id) | Q(other=realm_id),
    BattleReportAccess: lambda realm_id: Q(realm=realm_id),
    Invitation: lambda realm_id: Q(realm=realm_id),
}
"""The rows that `RemovedRealm.rows` archives, as conditions on a realm id."""

EXPLICITLY_HANDLED_MODELS: set[type[Model]] = {
    *(Turn, Battle, Snapshot, OrderSnapshot, Checkpoint, Batch),
    *(Event, RulesetVersion, Schedule, Readiness, Rollback, RemovedRealm, FormerPlayer),
}
"""Models for which rollback or pruning has a dedicated step."""

EXCLUDED_MODEL_LABELS = {"accounts", "operations", "realms.StorageUsage", "web"}
"""Models, and whole apps, that are not part of a game's history."""
