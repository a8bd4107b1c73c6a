"""Losses on a route: attrition by land and storms by sea."""

import numpy as np

from realmwar.campaign.context import CampaignRollPurpose
from realmwar.campaign.reports.entries import ReportEntryKind
from realmwar.campaign.ruleset.operations import SharesByAttritionRating
from realmwar.campaign.turn_state import CampaignTurnState
from realmwar.core.groups import sum_by_group
from realmwar.core.table import FloatArray, IntArray


def _get_shares(shares: SharesByAttritionRating, rating: IntArray) -> FloatArray:
    return np.array([shares.rating_1, shares.rating_2, shares.rating_3], np.float64)[rating - 1]


def apply_route_hazards(
    state: CampaignTurnState,
    commander: IntArray,
    route: IntArray,
    leg_number: IntArray,
    unit: IntArray,
    unit_commander: IntArray,
) -> CampaignTurnState:
    """Apply the losses of each `commander` (sorted) who has just completed `route` as `leg_number` of this turn.

    `unit` lists the units that travelled, and `unit_commander` the commander of each.
    """
    context, rules, realm = state.context, state.rules.movement, state.commanders.realm[commander]
    routes, tags = context.routes.take_rows(route), state.commanders.tag[commander]
    season_factor = 1 if state.rules.calendar.sailing.contains_month(context.month) else rules.off_season_storms
    storm_chance = _get_shares(rules.storm_chance, routes.attrition) * season_factor
    has_storm = context.roll_uniform(tags, CampaignRollPurpose.STORM, leg_number) < storm_chance
    has_friendly_ends = state.is_friendly(realm, routes.start) & state.is_friendly(realm, routes.end)
    loss_share = np.where(
        routes.by_sea,
        _get_shares(rules.storm_loss, routes.attrition) * has_storm,
        _get_shares(rules.attrition, routes.attrition) * ~has_friendly_ends,
    )
    if not loss_share.any():
        return state

    group, men = np.searchsorted(commander, unit_commander), state.units.men[unit]
    exact_losses = men * loss_share[group]
    # In a storm ships' losses are rounded down and their passengers' up, so that the survivors still fit aboard.
    sea_losses = np.where(state.unit_state.is_naval[unit], exact_losses, np.ceil(exact_losses))
    rounding_rolls = context.roll_uniform(state.units.tag[unit], CampaignRollPurpose.ATTRITION, leg_number[group])
    land_losses = exact_losses + rounding_rolls
    men_lost = np.minimum(np.where(routes.by_sea[group], sea_losses, land_losses).astype(np.int64), men)
    state = state.replace_fields(
        units=state.units.replace_rows(unit, men=men - men_lost),
        hardship_tags=np.append(state.hardship_tags, tags[loss_share > 0]),
    )
    total_losses = sum_by_group(group, men_lost, len(commander))
    has_losses = total_losses > 0
    kind = np.where(routes.by_sea, ReportEntryKind.STORM, ReportEntryKind.ATTRITION)
    return state.add_commander_entries(kind[has_losses], commander[has_losses], men=-total_losses[has_losses])
