"""Timelines and replays are consistent with what happened to the units that they name."""

import numpy as np
import pytest

from realmwar.battles.reports.record import read_replay, read_timeline
from realmwar.battles.resolution import resolve_battles
from tests.battles.armies import RULES, make_army, make_batch, make_mixed_army, make_rules


@pytest.mark.parametrize("stance", ["normal", "murderous"])
def test_pursuit_and_friend_broke_entries_name_only_broken_units(stance):
    batch = make_batch(make_mixed_army(stance=stance), make_mixed_army() + make_army(1, men=900), 150, features=None)
    checked_count = 0
    for blob in resolve_battles(batch, RULES, record=True).records:
        timeline = read_timeline(blob, batch.units.key)
        rout_minutes = {
            entry["unit"]: entry["minute"] for entry in reversed(timeline) if entry["kind"] in ("routed", "destroyed")
        }
        for entry in timeline:
            if entry["kind"] == "pursuit" or entry["cause"] == "friend_broke":
                assert rout_minutes.get(entry["other"], np.inf) <= entry["minute"], entry
                checked_count += 1
            if entry["other"] and entry["cause"] != "friend_broke":
                assert entry["other"][0] != entry["unit"][0], entry
    assert checked_count > 1000


def test_rushing_lines_meet_each_other_before_their_archers():
    army = make_army(6, stance="aggressive") + make_army(4, "archers", stance="aggressive")
    batch, rules = make_batch(army, army), make_rules(frame_minutes=1, still_frame_minutes=1)
    frames = read_replay(resolve_battles(batch, rules, record=True).records[0], batch.units.key)["frames"]
    contact_frame = next(frame for frame in frames if any(frame["fighting"]))
    assert contact_frame["fighting"] == ([True] * 6 + [False] * 4) * 2
    assert max(contact_frame["y"][:6]) < min(contact_frame["y"][10:16])
