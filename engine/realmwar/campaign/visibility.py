"""Removes from the campaign's tables what one realm may not know."""

import numpy as np

from realmwar.campaign.commanders.appointments import compute_reputations, estimate_hidden_rating
from realmwar.campaign.ruleset.realm import CommanderRules
from realmwar.campaign.state import Campaign, Followers
from realmwar.core.table import BoolArray, IntArray
from realmwar.state.geography import UNSET, Realms, Regions


def redact_campaign(
    campaign: Campaign, realm: int, new_unit_rows: IntArray, secret: bytes, rules: CommanderRules
) -> Campaign:
    """Return only the rows of `realm`, with reputation in place of skill and an estimate in place of loyalty.

    `new_unit_rows` maps the index of each of the realm's units to its index in the fogged world.
    """
    is_own = campaign.commanders.realm == realm
    commanders = campaign.commanders.take_rows(is_own)
    followers = campaign.followers.take_rows(is_own[campaign.followers.commander])
    reputation = compute_reputations(commanders, secret, rules)
    loyalty = estimate_hidden_rating(commanders, "loyalty", secret, rules)
    return Campaign(
        campaign.turns_played,
        commanders.replace_columns(reputation=reputation, skill=np.rint(reputation).astype(np.int64), loyalty=loyalty),
        Followers(new_unit_rows[followers.unit], (np.cumsum(is_own) - 1)[followers.commander]),
        campaign.garrisons.take_rows(campaign.garrisons.realm == realm),
        campaign.spies.take_rows(campaign.spies.realm == realm),
        campaign.levies.take_rows(campaign.levies.realm == realm),
    )


def redact_realms(realms: Realms, realm: int) -> Realms:
    """Reset `treasury` and `computer` of all realms but `realm`."""
    return realms.replace_rows(np.arange(len(realms)) != realm, treasury=UNSET, computer=False)


def redact_regions(regions: Regions, realm: int, is_visible: BoolArray) -> Regions:
    """Reset sieges, sacks and devastation outside `is_visible`, and loyalty and relief outside `realm`'s regions."""
    regions = regions.replace_rows(~is_visible, devastation=0, sacked_turns=0, siege_turns=0)
    return regions.replace_rows(regions.owner != realm, loyalty=100, relief_failed=False)
