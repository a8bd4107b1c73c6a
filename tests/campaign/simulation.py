"""Runs a campaign for many turns, reconciling the reports with the world after each turn."""

from collections import Counter
from dataclasses import dataclass, field

import numpy as np

from realmwar.campaign.reports.entries import ReportEntryKind
from realmwar.campaign.turn_state import ArrivalMode
from realmwar.core.groups import sum_by_group
from realmwar.core.rng import derive_secret
from realmwar.turns.resolution import complete_turn, prepare_battles, resolve_region_batch
from realmwar.turns.world import TurnOrders, World

CONQUEST_KINDS = (ReportEntryKind.TOOK_BY_ASSAULT, ReportEntryKind.TOOK_BY_SURRENDER, ReportEntryKind.TOOK_UNDEFENDED)


@dataclass
class CampaignHistory:
    """The first and last worlds of a simulated campaign, and counts of its events."""

    initial_world: World
    final_world: World
    entry_counts: Counter = field(default_factory=Counter)
    shipped_unit_count: int = 0
    """The number of land units that arrived by sea, summed over all turns."""
    conquest_counts: list = field(default_factory=list)
    """The number of regions captured in each turn."""

    @property
    def surviving_realm_count(self):
        return len(set(self.final_world.regions.owner.tolist()) & set(range(len(self.initial_world.realms))))

    def is_alive(self):
        """Return whether the campaign had every major kind of event and was still active at the end.

        It must have had an assault, a surrender, a declaration of war, a peace, a victory and a sea transport; a
        conquest in its last quarter; and, at the end, at least two realms and more than half of the initial men.
        """
        required_kinds = (
            ReportEntryKind.TOOK_BY_ASSAULT,
            ReportEntryKind.TOOK_BY_SURRENDER,
            ReportEntryKind.WAR_DECLARED,
            ReportEntryKind.WAR_ENDED,
            ReportEntryKind.WON,
        )
        has_late_conquests = sum(self.conquest_counts[-len(self.conquest_counts) // 4 :]) > 0
        is_populated = (
            self.final_world.units.men.sum() > self.initial_world.units.men.sum() / 2 and self.surviving_realm_count > 1
        )
        return bool(
            all(self.entry_counts[kind] for kind in required_kinds)
            and self.shipped_unit_count
            and has_late_conquests
            and is_populated
        )

    def __str__(self):
        return (
            f"{self.entry_counts[ReportEntryKind.TOOK_BY_ASSAULT]} cities stormed, "
            f"{self.entry_counts[ReportEntryKind.TOOK_BY_SURRENDER]} surrendered, "
            f"{self.shipped_unit_count} units shipped, "
            f"{self.entry_counts[ReportEntryKind.WAR_DECLARED] // 2} wars begun, "
            f"{self.entry_counts[ReportEntryKind.WAR_ENDED] // 2} ended; "
            f"{sum(self.conquest_counts[-len(self.conquest_counts) // 4 :])} conquests in "
            f"the last quarter; {self.surviving_realm_count} realms and {self.final_world.units.men.sum():,} men left"
        )


def assert_report_reconciles(world_before, resolution):
    """Assert that each realm's report entries sum to the change in its men and in its treasury.

    Also assert that no unit has negative men and, if the economy is enabled, that no treasury is negative.
    """
    world_after, report_entries = resolution.world, resolution.report_data.notes
    realm_count, added_realm_count = len(world_after.realms), len(world_after.realms) - len(world_before.realms)
    men_before, men_after = (
        sum_by_group(world.units.realm, world.units.men, realm_count) for world in (world_before, world_after)
    )
    reported_men = sum_by_group(report_entries.realm, report_entries.men, realm_count)
    assert (men_after - men_before).tolist() == reported_men.tolist()
    treasury_before = np.pad(world_before.realms.treasury, (0, added_realm_count)).clip(0)
    reported_money = sum_by_group(report_entries.realm, report_entries.money, realm_count)
    assert (world_after.realms.treasury.clip(0) - treasury_before).tolist() == reported_money.tolist()
    assert (world_after.units.men >= 0).all()
    assert (world_after.realms.treasury >= 0).all() or not world_after.rules.campaign.economy.enabled


def simulate_campaign(world, seed, turn_count):
    """Resolve `turn_count` turns of `world` without player orders and return the `CampaignHistory`."""
    history = CampaignHistory(world, world)
    for turn in range(1, turn_count + 1):
        pre_battle = prepare_battles(history.final_world, TurnOrders(), derive_secret(seed), turn)
        resolution = complete_turn(pre_battle, [resolve_region_batch(pre_battle)])
        assert_report_reconciles(history.final_world, resolution)
        entry_counts = Counter(map(ReportEntryKind, resolution.report_data.notes.kind.tolist()))
        history.entry_counts += entry_counts
        history.conquest_counts.append(sum(entry_counts[kind] for kind in CONQUEST_KINDS))
        history.shipped_unit_count += int(
            ((pre_battle.marches.arrival == ArrivalMode.BY_SEA) & (pre_battle.world.units.type != "warships")).sum()
        )
        history.final_world = resolution.world
    return history
