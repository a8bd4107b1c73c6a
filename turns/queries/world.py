"""Loading a game's world and orders into arrays, in a fixed number of queries."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import Model, QuerySet

from battles.models import PlanOrder
from campaign.models import CampaignOrder
from common.bulk import read_columns, read_columns_where, read_transaction
from diplomacy.models import Treaty
from realms.models import Game, RealmCapOrder, RulesetVersion, StanceOrder, UnitCapOrder
from realms.queries.games import get_latest_ruleset_version
from realmwar.battles.plans.standing import StandingPlans
from realmwar.campaign.orders.table import CampaignOrderTable
from realmwar.campaign.state import Campaign
from realmwar.core.table import IntArray, Table, to_bool_array, to_int_array, to_object_array
from realmwar.diplomacy.treaties import Treaties
from realmwar.turns.ruleset import Ruleset, parse_stored_ruleset
from realmwar.turns.world import RealmCaps, StanceChanges, TurnOrders, World
from turns.table_mappings import CAMPAIGN_TABLE_MAPPINGS, TABLE_MAPPINGS, IdsByTable, find_row_indices

TableFilters = dict[str, QuerySet[Any] | None]
"""The rows to load, by table name. None loads no rows and runs no query. An omitted table is loaded whole."""


@dataclass(frozen=True)
class LoadedWorld:
    """A stored world, with the database ids of its rows."""

    world: World
    ids: IdsByTable
    tables: dict[str, Table]
    """The loaded tables, whose rows are in the order of `ids`."""


def load_latest_ruleset(game: Game) -> Ruleset:
    """Return the ruleset that the next turn to be sealed will use."""
    return parse_stored_ruleset(get_latest_ruleset_version(game).text)


def load_game_world(
    game: Game, version: RulesetVersion | None = None, filters: TableFilters | None = None
) -> LoadedWorld:
    """Load the current world, or the part that `filters` selects, with the ruleset `version` (default: latest)."""
    ids: dict[str, IntArray] = {}
    tables = {}
    with read_transaction():
        rules = parse_stored_ruleset(version.text) if version else load_latest_ruleset(game)
        for name, mapping in TABLE_MAPPINGS.items():
            fields = ["id", *mapping.column_types]
            if name in CAMPAIGN_TABLE_MAPPINGS and not len(ids["campaign_progress"]):
                row_ids, *columns = _read_filtered_columns(None, fields)
            elif filters and name in filters:
                row_ids, *columns = _read_filtered_columns(filters[name], fields)
            else:
                row_ids, *columns = read_columns_where(mapping.model, fields, game=game.pk)
            ids[name], tables[name] = to_int_array(row_ids), mapping.build_table(columns, ids)
    campaign = Campaign(
        int(tables["campaign_progress"].turns_played.sum()), **{name: tables[name] for name in CAMPAIGN_TABLE_MAPPINGS}
    )
    world_tables = {name: tables[name] for name in ("realms", "regions", "routes", "units", "plans")}
    relations = tables["relations"].to_matrix(len(tables["realms"]))
    return LoadedWorld(World(game.name, rules, relations=relations, campaign=campaign, **world_tables), ids, tables)


def _read_filtered_columns(rows: QuerySet[Any] | None, fields: list[str]) -> list[Sequence[Any]]:
    return [()] * len(fields) if rows is None else read_columns(rows.order_by("id"), fields)


def load_turn_orders(game: Game, turn: int, ids: IdsByTable) -> TurnOrders:
    """Load the orders that apply to `turn`. `ids` maps their database ids to row indices."""

    def read_orders(model: type[Model], subject_field: str, *fields: str, turn_field: str = "turn") -> list[Any]:
        """Return the columns `subject_field`, as row indices in the world, and `fields`."""
        subject_ids, *columns = read_columns_where(model, [subject_field, *fields], game=game.pk, **{turn_field: turn})
        return [find_row_indices(ids[f"{subject_field}s"], subject_ids), *columns]

    def read_stance_orders(model: type[Model], subject_field: str) -> tuple[IntArray, IntArray]:
        rows, stances = read_orders(model, subject_field, "stance")
        return rows, to_int_array(stances)

    senders, recipients, treaty_relations, treaty_states = read_orders(
        Treaty, "realm", "other", "relation", "state", turn_field="effective_turn"
    )
    is_accepted = to_bool_array(treaty_state == Treaty.State.ACCEPTED for treaty_state in treaty_states)
    command_realms, *command_columns = read_orders(CampaignOrder, "realm", "kind", "subject", "details")
    plan_realms, *plan_columns = read_orders(PlanOrder, "realm", "key", "text")
    return TurnOrders(
        stances=StanceChanges(*read_stance_orders(StanceOrder, "unit")),
        treaties=Treaties(
            senders, find_row_indices(ids["realms"], recipients), to_int_array(treaty_relations), is_accepted
        ),
        unit_caps=StanceChanges(*read_stance_orders(UnitCapOrder, "unit")),
        realm_caps=RealmCaps(*read_stance_orders(RealmCapOrder, "realm")),
        commands=CampaignOrderTable(command_realms, *map(to_object_array, command_columns)),
        plans=StandingPlans(plan_realms, *map(to_object_array, plan_columns)),
    )
