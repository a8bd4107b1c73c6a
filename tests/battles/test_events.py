"""Triggers, logic elements and results in battle, and the validation of plans."""

import itertools

import pytest

from realmwar.battles.plans.event_parser import MAX_BLOCKS
from realmwar.battles.plans.schema import MAX_PLAN_UNITS, Plan
from realmwar.core.errors import ValidationError
from realmwar.core.schema import parse_schema
from tests.battles.staging import filter_timeline, get_unit_series, make_attacker, make_defender, run_recorded_battle

INPUT_SUFFIXES = ["", "_2", "_3", "_4", "_5"]
REFERENCE_OPERATORS = {
    "AND": all,
    "OR": any,
    "XOR": lambda inputs: sum(inputs) == 1,
    "NOT": lambda inputs: not any(inputs),
}
UNITS = [{"key": "G1", "formation": "line"}, {"key": "R1", "formation": "reserve"}]
EVENT_TEXT = """\
event_trigger
id wavering
logic OR
unit_destroyed_fraction 0.25
unit_destroyed G1

event_logic
id commit
type AND
input_1 wavering

event_result
trigger_id commit
command_formation reserve
order seek_enemy
"""


def get_fired_events(events, *units, minutes=12):
    run = run_recorded_battle(
        *units or (make_attacker(order="hold"), make_defender()), events=events, battle={"time_limit_minutes": minutes}
    )
    return [(event["minute"], event["id"]) for event in run["events"]]


@pytest.mark.parametrize("logic", REFERENCE_OPERATORS)
@pytest.mark.parametrize("input_count", range(1, 6))
def test_triggers_and_logic_elements_combine_up_to_five_inputs(logic, input_count):
    """Each unit `on` marches over the line in the first minute, and each unit `off` stays behind it."""
    units = [
        make_attacker(f"{name}{index}", y=-400, order=order)
        for index in range(5)
        for name, order in (("on", "advance"), ("off", "hold"))
    ]
    events = [{"id": unit["key"], "line_crossed": unit["key"], "line_crossed_y": -370} for unit in units]
    expected = {f"on{index}" for index in range(5)}
    for case_index, inputs in enumerate(itertools.product([False, True], repeat=input_count)):
        keys = [f"{'on' if value else 'off'}{index}" for index, value in enumerate(inputs)]
        conditions = {f"line_crossed{suffix}": key for suffix, key in zip(INPUT_SUFFIXES, keys, strict=False)}
        events.append({"id": f"trigger{case_index}", "logic": logic, "line_crossed_y": -370} | conditions)
        events.append(
            {"id": f"logic{case_index}", "type": logic} | {f"input_{index}": key for index, key in enumerate(keys, 1)}
        )
        expected |= {f"trigger{case_index}", f"logic{case_index}"} if REFERENCE_OPERATORS[logic](inputs) else set()
    assert sorted(get_fired_events(events, *units, make_defender(), minutes=2)) == sorted(
        (1, name) for name in expected
    )


def test_a_logic_element_sees_a_later_one_a_round_late_but_every_trigger_at_once():
    events = [
        {"id": "early", "input_1": "middle"},
        {"id": "middle", "input_1": "clock"},
        {"id": "late", "input_1": "middle"},
        {"id": "clock", "minute_reached": 3},
    ]
    assert get_fired_events(events) == [(3, "clock"), (3, "middle"), (3, "late"), (4, "early")]


def test_a_result_is_given_each_time_its_element_turns_true():
    events = [
        {"id": "blink", "type": "NOT", "input_1": "blink"},
        {"trigger_id": "blink", "command_unit": "A", "order": "hold"},
    ]
    run = run_recorded_battle(
        make_attacker(order="hold"), make_defender(), events=events, battle={"time_limit_minutes": 6}
    )
    assert [entry["minute"] for entry in filter_timeline(run, "order")] == [1, 3, 5]


def test_each_trigger_fires_when_its_condition_holds():
    events = [
        {"id": "engaged", "unit_engaged": "D"},
        {"id": "crossed", "line_crossed": "A", "line_crossed_y": 0},
        {"id": "hurt", "unit_destroyed": "D", "unit_destroyed_fraction": 0.001},
        {"id": "gone", "unit_destroyed": "D"},
        {"id": "half", "formation_destroyed": "pair", "formation_destroyed_fraction": 0.5},
        {"id": "both", "formation_destroyed": "pair", "formation_destroyed_fraction": 0.51},
    ]
    units = (
        make_attacker(attack=150, morale=10, on_victory="hold"),
        make_defender(formation="pair"),
        make_defender("E", x=900, formation="pair"),
    )
    run = run_recorded_battle(*units, events=events, battle={"time_limit_minutes": 60, "morale": {"losing_strain": 0}})
    contact_minute, rout_minute = (
        filter_timeline(run, "contact")[0]["minute"],
        filter_timeline(run, "routed", "D")[0]["minute"],
    )
    minutes = {event["id"]: event["minute"] for event in run["events"]}
    assert minutes == {
        "crossed": 3,
        "engaged": contact_minute,
        "hurt": contact_minute,
        "gone": rout_minute,
        "half": rout_minute,
    }


def test_a_line_once_crossed_stays_crossed():
    scout = make_attacker(
        order="advance_to", to_x=0, to_y=-30, on_arrival={"order": "advance_to", "to_x": 0, "to_y": -300}
    )
    events = [{"id": "not_yet", "logic": "NOT", "line_crossed": "A", "line_crossed_y": -60}]
    assert get_fired_events(events, scout, make_defender()) == [(1, "not_yet")]


def test_a_result_gives_an_order_to_a_formation():
    units = (
        make_attacker(attack=80),
        make_defender("G1", formation="line"),
        make_defender("R1", y=450, formation="reserve"),
    )
    run = run_recorded_battle(*units, events=EVENT_TEXT)
    minute = run["events"][0]["minute"]
    assert get_unit_series(run, "R1", "order")[minute - 1 : minute + 1] == ["hold", "seek_enemy"]


def uppercase_keywords(text):
    return "\n".join(" ".join([*line.upper().split()[:1], *line.split()[1:]]) for line in text.splitlines())


@pytest.mark.parametrize(
    "events",
    [
        EVENT_TEXT.replace("\n", "\r\n"),
        EVENT_TEXT.replace(" ", "\t").replace("\n", " \n\t"),
        uppercase_keywords(EVENT_TEXT).replace("seek_enemy", "Seek_Enemy").replace(" OR", " or"),
        "# The reserve\n\n" + EVENT_TEXT.replace("\n\n", "  # so far\n"),
        EVENT_TEXT.splitlines(),
        [
            {"id": "wavering", "unit_destroyed_fraction": 0.25, "unit_destroyed": "G1"},
            {"event_logic": {"id": "commit", "type": "and", "input_1": "wavering"}},
            {"trigger_id": "commit", "command_formation": "reserve", "order": "seek_enemy"},
        ],
    ],
    ids=["crlf", "tabs", "case", "comments", "lines", "list"],
)
def test_equivalent_event_formats_parse_equally(events):
    assert Plan(units=UNITS, events=events).parsed_events == Plan(units=UNITS, events=EVENT_TEXT).parsed_events


@pytest.mark.parametrize(
    ("original", "replacement", "line_number", "expected_message"),
    [
        ("trigger_id commit", "trigger_id comit", 13, "unknown id 'comit'; did you mean 'commit'?"),
        ("input_1 wavering", "input_1 nothing", 10, "unknown id 'nothing'"),
        ("unit_destroyed G1", "unit_destroyed G2", 5, "unknown unit 'G2'"),
        ("unit_destroyed G1", "unit_destroyed_6 G1", 5, "unknown keyword"),
        ("unit_destroyed G1", "unit_engaged G1", 4, "goes with unit_destroyed"),
        ("unit_destroyed G1", "unit_destroyed G1 R1", 5, "is not a key"),
        ("0.25", "25", 4, "a number from 0 to 1"),
        ("0.25", "0,25", 4, "a number from 0 to 1"),
        ("0.25", "nan", 4, "a number from 0 to 1"),
        ("logic OR", "logic NAND", 3, "unknown logic"),
        ("logic OR", "logic", 3, "needs a value"),
        ("logic OR", "id twice", 3, "given twice"),
        ("id commit\ntype", "id wavering\ntype", 8, "defined twice"),
        ("event_logic", "event_logik", 7, "did you mean 'event_logic'?"),
        ("command_formation reserve\n", "", 12, "needs either command_unit or command_formation"),
        ("formation reserve", "formation rear", 14, "unknown formation 'rear'"),
        ("order seek_enemy", "order seek_enemies", 15, "did you mean 'seek_enemy'?"),
        ("order seek_enemy", "order advance_to", 15, "needs to_x and to_y"),
        ("event_trigger\n", "\n\nevent_trigger\nline_crossed R1\n", 3, "needs line_crossed_y"),
    ],
)
def test_invalid_events_are_rejected_with_their_line_number(original, replacement, line_number, expected_message):
    with pytest.raises(ValidationError) as error_info:
        parse_schema(Plan, {"units": UNITS, "events": EVENT_TEXT.replace(original, replacement)})
    assert str(error_info.value).startswith(f"events: line {line_number} ")
    assert expected_message in str(error_info.value)


@pytest.mark.parametrize(
    ("plan", "message"),
    [
        ({"units": [{"key": f"u{index}"} for index in range(MAX_PLAN_UNITS + 1)]}, "units: may hold at most 500"),
        ({"events": "event_logic\n" * (MAX_BLOCKS + 1)}, "events: may hold at most 200"),
        ({"events": "#" * 50_001}, "at most 50,000 characters"),
        ({"events": {"id": "x"}}, "must be text or a list"),
        ({"events": [{"id": "x", "unit_engaged": ["a"]}]}, "item 1: 'unit_engaged' must be a word or a number"),
        ({"units": [{"key": "a"}, {"key": "a"}]}, "the key 'a' is used twice"),
        ({"units": [{"key": "a", "on_contcat": "hold"}]}, "did you mean 'on_contact'?"),
        ({"units": [{"key": "a", "order": "hold", "to_x": 1, "to_y": 1}]}, "go with the orders advance_to"),
        ({"units": [{"key": "a", "order": "support", "support_unit": "b"}]}, "unknown unit 'b'"),
        ({"formations": [{"key": "empty"}]}, "no unit has the formation 'empty'"),
    ],
)
def test_invalid_plan_is_rejected_with_its_cause(plan, message):
    with pytest.raises(ValidationError) as error_info:
        parse_schema(Plan, plan)
    assert message in str(error_info.value)
