"""Default commanders for a world file that lists none."""

import numpy as np

from realmwar.campaign.commanders.appointments import count_vacancies, make_average_commanders
from realmwar.campaign.state import MAX_COMMANDERS
from realmwar.campaign.turn_state import CampaignTurnState
from realmwar.core import rng
from realmwar.core.groups import rank_within_group, sum_by_group
from realmwar.core.schema import MAX_KEY_LENGTH
from realmwar.core.table import NO_INDEX, to_object_array


def create_initial_commanders(state: CampaignTurnState) -> CampaignTurnState:
    """Give each realm an average commander in each region where it has the most men, up to its limit.

    The realm's units in that region follow him. The commander of the largest group is the most senior.
    """
    realm, region, group = state.group_by_realm_region(np.arange(len(state.units)))
    men = sum_by_group(group, state.units.men, len(realm))
    order = np.lexsort((rng.mix_bits(state.hash_realm_region(realm, region)), -men, realm))
    size_ranks = rank_within_group(realm[order])
    is_selected = (size_ranks < count_vacancies(state)[realm[order]]) & (men[order] > 0)
    is_selected &= size_ranks < MAX_COMMANDERS // max(len(state.realms), 1)
    selected_groups, size_ranks = order[is_selected], size_ranks[is_selected]
    key_prefixes = [
        key if len(key) < MAX_KEY_LENGTH - 8 else f"{tag:x}"
        for key, tag in zip(state.realms.key, state.realms.tag, strict=True)
    ]
    keys = to_object_array(
        f"{key_prefixes[realm_index]}-{rank + 1}"
        for realm_index, rank in zip(realm[selected_groups].tolist(), size_ranks.tolist(), strict=True)
    )
    commanders = make_average_commanders(keys, realm[selected_groups], region[selected_groups])
    commander_by_group = np.full(len(realm), NO_INDEX)
    commander_by_group[selected_groups] = np.arange(len(selected_groups))
    return state.replace_fields(
        commanders=commanders.replace_columns(seniority=(size_ranks == 0) * 1),
        unit_state=state.unit_state.replace_columns(follows=commander_by_group[group]),
    )
