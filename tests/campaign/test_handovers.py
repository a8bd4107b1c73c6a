"""Handovers: a force changes commanders during a turn and gains no movement time by doing so.

The commander kay is the source of the force, and lot is the recipient.
"""

import pytest

from realmwar.campaign.movement.itinerary import compute_march_schedule
from realmwar.campaign.orders.validation import CampaignOrderSheet
from realmwar.campaign.phases import run_order_phase
from tests.campaign.scenarios import (
    make_campaign_world,
    make_commander,
    make_fleet,
    make_march_sheet,
    make_troops,
    play_turn,
)
from tests.support.worlds import parse_world_file

LINEAR_ROUTES = "p q 4, q r 4, r s 4, s t 4"
KAY = make_commander("kay", "a", "p", seniority=1)


def make_handover_world(
    units, routes=LINEAR_ROUTES, recipient_region="q", other_commanders=(), systems="movement", **options
):
    return make_campaign_world(
        systems,
        units,
        routes,
        commanders=[KAY, make_commander("lot", "a", recipient_region), *other_commanders],
        **options,
    )


def make_handover_sheet(meeting_region="q", destination="t", **fields):
    recipient_sheet = make_march_sheet("lot", destination, takes_over="kay", **fields)
    return {"march": make_march_sheet("kay", meeting_region)["march"] + recipient_sheet["march"]}


@pytest.mark.parametrize(
    ("approach_points", "expected_region", "expected_twelfths"),
    [(3, "s", [1, 8, 12, 16]), (24, "r", [8, 12, 16, 20]), (36, "q", [12, 16, 20, 24])],
)
def test_force_continues_when_both_commanders_have_arrived(approach_points, expected_region, expected_twelfths):
    world = make_handover_world(
        [make_troops("a", "p")], f"{LINEAR_ROUTES}, far q {approach_points}", recipient_region="far"
    )
    played_turn = play_turn(world, a=make_handover_sheet())
    assert played_turn.get_regions("kay", "lot", "a1") == ["q", expected_region, expected_region]
    assert played_turn.units["a1"]["commander"] == "lot"
    assert played_turn.count_entries("a", "took_over") == 1
    assert "takes_over" not in played_turn.commanders["lot"]
    orders = CampaignOrderSheet(**make_handover_sheet()).to_order_table(0)
    _, _, end_ticks = compute_march_schedule(run_order_phase(world.build_campaign_state(), orders))
    assert (end_ticks / 100).tolist() == [4, *expected_twelfths]


def test_recipients_units_wait_and_merged_force_moves_at_slowest_speed():
    played_turn = play_turn(
        make_handover_world([make_troops("a", "p"), make_troops("a", "q", type="light_cavalry")]),
        a=make_handover_sheet(),
    )
    assert played_turn.get_regions("a1", "a2") == ["s", "s"]


def test_pending_handover_persists_across_turns_and_export():
    first_turn = play_turn(
        make_handover_world([make_troops("a", "p")], "p q 16, q r 8, r t 1"), a=make_handover_sheet()
    )
    assert first_turn.get_regions("lot", "a1") == ["q", "p"]
    assert "awaits_force" in first_turn.get_entry_kinds("a")
    assert play_turn(parse_world_file(first_turn.world_file), turn=2).get_regions("lot", "a1") == ["r", "r"]


@pytest.mark.parametrize("recipient_region", ["q", "r"])
def test_recipient_without_destination_takes_over_and_stays(recipient_region):
    played_turn = play_turn(
        make_handover_world([make_troops("a", "p")], "p q 16, q r 3", recipient_region),
        a=make_handover_sheet(destination=None),
    ).play_next_turn()
    assert (played_turn.get_regions("lot", "a1"), played_turn.units["a1"]["commander"]) == (["q", "q"], "lot")
    assert played_turn.get_entry_kinds("a") == {"arrived", "took_over"}


def test_recipients_path_is_passable_for_the_transferred_force():
    land_turn = play_turn(
        make_handover_world([make_troops("a", "p")], "p q 4, q ~t 1, q r 4, r t 4"), a=make_handover_sheet()
    )
    assert land_turn.get_entries("a", "arrived")[1]["region"] == "t"
    sea_turn = play_turn(
        make_handover_world([make_troops("a", "p"), make_fleet("a", "p")], "p ~q 4, q ~t 4"), a=make_handover_sheet()
    )
    assert sea_turn.get_regions("a1", "a2") == ["t", "t"]
    assert "no_way" in play_turn(
        make_handover_world([make_troops("a", "p"), make_fleet("a", "p")], "p q 4, q ~t 4"), a=make_handover_sheet()
    ).get_entry_kinds("a")


def test_handover_does_not_bypass_blocking_enemy():
    played_turn = play_turn(
        make_handover_world([make_troops("a", "p", 5000), make_troops("b", "q", 1000)]), a=make_handover_sheet()
    )
    assert (played_turn.get_regions("lot", "a1"), "stopped" in played_turn.get_entry_kinds("a")) == (["q", "q"], True)


def test_march_fatigue_is_tracked_per_unit():
    assert play_turn(make_handover_world([make_troops("a", "p")]), a=make_handover_sheet()).units["a1"]["morale"] == 7
    late_pickup_turn = play_turn(
        make_handover_world([make_troops("a", "q")], "p q 30, q r 2"),
        a=make_march_sheet("kay", "r", path=["q"], units=["a1"]),
    )
    assert (late_pickup_turn.get_regions("a1"), late_pickup_turn.units["a1"]["morale"]) == (["r"], 8)


def test_recipient_halts_if_force_is_turned_back_or_its_commander_is_dismissed():
    world = make_handover_world(
        [make_troops("a", "p"), make_troops("b", "q", 5000)],
        recipient_region="r",
        other_commanders=[make_commander("foe", "b", "q")],
    )
    turned_back_turn = play_turn(world, a=make_handover_sheet(), b=make_march_sheet("foe", "p"))
    waiting_turn = play_turn(make_handover_world([make_troops("a", "p")], "p q 16, q t 4"), a=make_handover_sheet())
    for played_turn in (turned_back_turn, waiting_turn.play_next_turn(a={"dismiss": [{"commander": "kay"}]})):
        assert "no_handover" in played_turn.get_entry_kinds("a")
        assert not {"takes_over", "destination"} & played_turn.commanders["lot"].keys()
        assert played_turn.get_regions("lot") != ["t"]


@pytest.mark.parametrize("source_key", ["lot", "foe", "nobody", "mor"])
def test_handover_source_must_be_another_own_commander_who_is_not_a_recipient(source_key):
    world = make_handover_world([], other_commanders=[make_commander("foe", "b", "q"), make_commander("mor", "a", "q")])
    sheet = {
        "march": make_march_sheet("lot", "t", takes_over=source_key)["march"]
        + make_march_sheet("mor", takes_over="kay")["march"]
    }
    played_turn = play_turn(world, a=sheet)
    assert [entry["subject"] for entry in played_turn.get_entries("a", "no_handover")] == ["lot"]
    assert played_turn.get_regions("lot") == ["q"]


def test_senior_of_two_recipients_takes_over_the_force():
    world = make_handover_world(
        [make_troops("a", "p")], other_commanders=[make_commander("mor", "a", "q", seniority=5)]
    )
    sheet = {"march": make_handover_sheet()["march"] + make_march_sheet("mor", "r", takes_over="kay")["march"]}
    assert play_turn(world, a=sheet).units["a1"]["commander"] == "mor"


def test_computer_keeps_force_at_handover_region():
    units, realms = [make_troops("a", "p", 3000)], {"a": {"computer": True}}
    options = {"systems": "movement computer sieges", "regions": {"x": "b"}, "realms": realms}
    played_turn = play_turn(
        make_handover_world(units, "p q 4, far q 90, q x 4, q t 4", "far", **options), a=make_handover_sheet()
    ).play_next_turn()
    assert played_turn.get_regions("kay", "a1") == ["q", "q"]
    assert played_turn.play_next_turn().get_regions("lot", "a1") == ["t", "t"]
