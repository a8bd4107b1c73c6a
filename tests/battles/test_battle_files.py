"""`realmwar battle`, and the shipped examples."""

import json
import re
from xml.etree import ElementTree

import pytest
import yaml

from cli import battle
from cli.battle_shell import BattleShell
from realmwar.analysis.battle_simulation import (
    compare_win_rates,
    describe_simulation,
    run_recorded_scenario,
    simulate_scenario,
)
from realmwar.battles.plans.standing import ArmyPlan
from realmwar.battles.reports.record import read_timeline
from realmwar.core.errors import ValidationError
from realmwar.core.schema import parse_schema
from realmwar.formats.battle_files.picture import PANEL_SIZE, render_battle_svg
from realmwar.formats.battle_files.reader import EXAMPLES_DIRECTORY, list_example_names, parse_scenario, read_scenario
from realmwar.formats.documents import Document
from tests.battles.armies import make_army, run_battles
from tests.battles.staging import (
    filter_timeline,
    get_unit_series,
    make_attacker,
    make_defender,
    make_scenario,
    run_recorded_battle,
)
from tests.support.commands import run_command
from tests.support.installation import PROJECT_ROOT


def load_example(name, **overrides):
    return parse_scenario(Document(yaml.safe_load((EXAMPLES_DIRECTORY / f"{name}.yaml").read_text()) | overrides))


def simulate_defender_win_rate(scenario):
    return describe_simulation(scenario, simulate_scenario(scenario, 0, 600))["defender_wins"] / 600


def test_against_heavy_cavalry_the_flanking_march_loses_and_the_same_troops_in_reserve_win(fresh_installation):
    assert load_example("flanking-march").file.units == load_example("reserve").file.units
    odds = fresh_installation.run_json_command("battle", "flanking-march", "--compare", "reserve", "--runs", 1000)
    assert odds["defender_wins"] < 420
    assert 580 < odds["compared"]["defender_wins"] < 800
    difference = odds["difference"]["defender"]
    assert 0 < difference["interval"][0] < difference["change"] < difference["interval"][1]
    assert difference["change"] == pytest.approx((odds["compared"]["defender_wins"] - odds["defender_wins"]) / 1000)


@pytest.mark.parametrize("name", list_example_names())
def test_example_page_matches_the_simulated_odds_and_svg(name):
    page, scenario = PROJECT_ROOT / "docs" / "examples" / f"{name}.md", load_example(name)
    odds = describe_simulation(scenario, simulate_scenario(scenario, 0, 2000))
    seed = int(re.search(r"--seed (\d+)", page.read_text())[1])
    shares = (odds["defender_wins"] / 2000, odds["attacker_loss"], odds["defender_loss"])
    assert "| As shipped | {:.0%} | {:.0%} | {:.0%} |".format(*shares) in page.read_text()
    assert page.with_suffix(".svg").read_text() == render_battle_svg(run_recorded_scenario(scenario, seed))


def test_interval_of_a_single_run_comparison_includes_zero():
    defeat, victory = (
        simulate_scenario(make_scenario(make_attacker(men=men), make_defender()), 0, 1) for men in (10, 2000)
    )
    assert compare_win_rates(defeat, victory)["attacker"] == {
        "change": 1,
        "interval": [pytest.approx(-0.51, abs=0.01), 1],
    }
    assert compare_win_rates(victory, victory)["attacker"]["interval"] == pytest.approx([-0.653, 0.653], abs=0.001)


def test_reserve_example_wins_less_without_its_event():
    assert (
        simulate_defender_win_rate(load_example("reserve"))
        > simulate_defender_win_rate(load_example("reserve", events="")) + 0.05
    )


def test_hill_and_ai_raise_the_defender_win_rate_in_their_examples():
    assert (
        simulate_defender_win_rate(load_example("archers-on-a-hill"))
        > simulate_defender_win_rate(load_example("archers-on-a-hill", features=[])) + 0.2
    )
    assert (
        simulate_defender_win_rate(load_example("village"))
        > simulate_defender_win_rate(load_example("village", ai={})) + 0.1
    )


def test_single_run_outputs_its_result_events_and_svg(fresh_installation):
    run = fresh_installation.run_json_command(
        "battle", "flanking-march", "--runs", 1, "--seed", 4, "--svg", "field.svg"
    )
    assert run["runs"] == run["attacker_wins"] + run["defender_wins"] + run["draws"] == 1
    assert run["events"] == [{"minute": 7, "id": "round_the_flank"}]
    assert run == json.loads(json.dumps(run_recorded_scenario(load_example("flanking-march"), 4)))
    assert len(ElementTree.parse(fresh_installation.directory / "field.svg").findall("{*}svg")) == 6


def test_label_of_an_overflowing_feature_stays_inside_the_svg_panel():
    svg = ElementTree.fromstring(render_battle_svg(run_recorded_scenario(load_example("archers-on-a-hill"), 5)))
    label_ys = [float(text.get("y")) for text in svg.iterfind("{*}svg/{*}text") if text.text == "hill"]
    assert [0 < label_y < PANEL_SIZE for label_y in label_ys] == [True] * 6


def test_recorded_run_equals_the_first_simulated_run():
    scenario = load_example("village")
    assert simulate_scenario(scenario, 9, 300).runs.loss[0].tolist() == [
        run_recorded_scenario(scenario, 9)[f"{side}_loss"] for side in ("attacker", "defender")
    ]


def test_a_unit_or_formation_with_only_an_x_starts_on_its_own_sides_line():
    formation_unit = {"key": "F", "side": "defender", "formation": "wing"}
    run = run_recorded_battle(
        make_attacker(x=30, y=None), make_defender(y=None), formation_unit, formations=[{"key": "wing", "x": 90}]
    )
    start_positions = [(get_unit_series(run, key, "x")[0], get_unit_series(run, key, "y")[0]) for key in "ADF"]
    assert start_positions == [pytest.approx(expected, abs=0.5) for expected in ((30, -200), (0, 200), (90, 200))]


def test_svg_escapes_markup_in_the_name():
    name = '</text><script>alert("&")</script>'
    svg = ElementTree.fromstring(render_battle_svg(run_recorded_battle(make_attacker(), make_defender(), name=name)))
    assert svg.find("{*}title").text.startswith(name)
    assert svg.find(".//{*}script") is None


def test_interactive_order_changes_only_later_frames(monkeypatch, capsys):
    scenario = load_example("reserve")
    input_lines = iter(["next 2", "order nobody hold", "order spare dance", "Order spare withdraw", "", "field", "end"])
    monkeypatch.setattr("builtins.input", lambda prompt: next(input_lines))
    interactive_run, baseline_run = BattleShell(scenario, 1).run_loop(), run_recorded_scenario(scenario, 1)
    assert interactive_run["replay"]["frames"][:2] == baseline_run["replay"]["frames"][:2]
    assert interactive_run["replay"]["frames"][2]["y"] == baseline_run["replay"]["frames"][2]["y"]
    assert interactive_run["replay"]["frames"][3]["y"][-1] == pytest.approx(360, abs=1)
    output = capsys.readouterr().out
    assert all(
        text in output for text in ("unknown unit 'nobody'", "unknown value 'dance'", "S5: withdraw.", "Minute 3.")
    )


def test_interactive_mode_accepts_an_order_at_minute_zero_and_end_of_input(fresh_installation):
    output = fresh_installation.run_command(
        "battle", "reserve", "--interactive", input="order knights withdraw\n"
    ).stdout
    assert "K1 left the field in good order" in output
    assert "victory for the defenders" in output


def test_interactive_order_is_rejected_after_the_battle_is_decided(monkeypatch, capsys):
    scenario = load_example("reserve")
    baseline_run = run_recorded_scenario(scenario, 1)
    input_lines = iter([f"next {filter_timeline(baseline_run, 'decided')[0]['minute']}", "order spare withdraw", "end"])
    monkeypatch.setattr("builtins.input", lambda prompt: next(input_lines))
    assert BattleShell(scenario, 1).run_loop() == baseline_run
    assert "the battle is decided" in capsys.readouterr().out


def test_svg_output_never_overwrites_the_battle_file(tmp_path):
    text, path = (EXAMPLES_DIRECTORY / "reserve.yaml").read_text(), tmp_path / "mine.yaml"
    path.write_text(text)
    with pytest.raises(ValidationError, match="would overwrite"):
        run_command(battle, path, "--svg", path)
    assert path.read_text() == text


def test_invalid_event_is_rejected_with_its_line_in_the_file(tmp_path):
    text = (EXAMPLES_DIRECTORY / "reserve.yaml").read_text().replace("trigger_id line_broken", "trigger_id line_brokn")
    (tmp_path / "bad.yaml").write_text(text)
    line_number = text.splitlines().index("  trigger_id line_brokn") + 1
    with pytest.raises(ValidationError, match=rf"events \(line {line_number}\): .*did you mean 'line_broken'"):
        read_scenario(tmp_path / "bad.yaml")


TWO_UNITS_YAML = "units:\n  - {key: A, side: attacker}\n  - {key: D, side: defender}\nevents:"
TEXT_EVENTS_PREFIX = " |\n  event_trigger\n  id x\n  unit_engaged D\n  event_result\n  trigger_id x\n  command_unit D\n"
LIST_EVENTS_PREFIX = "\n  - {id: x, unit_engaged: D}\n  - {trigger_id: x, command_unit: D, "


@pytest.mark.parametrize(
    ("events", "expected_message"),
    [
        (LIST_EVENTS_PREFIX + "order: dance}", r"\(line 6\): item 2: unknown value 'dance'"),
        (LIST_EVENTS_PREFIX + "order: defend, to_feature: mill}", r"\(line 6\): item 2: unknown feature 'mill'"),
        (TEXT_EVENTS_PREFIX + "  order defend\n  to_feature mill", r"\(line 12\): .*unknown feature 'mill'"),
        (TEXT_EVENTS_PREFIX + "  order support\n  support_unit A", r"\(line 12\): .*'A' is an enemy"),
        (TEXT_EVENTS_PREFIX.replace("|", ">"), r"\(line 4\): .*begin with `events: \|`"),
    ],
)
def test_event_errors_name_their_line_in_text_and_list_form(tmp_path, events, expected_message):
    (tmp_path / "bad.yaml").write_text(TWO_UNITS_YAML + events)
    with pytest.raises(ValidationError, match=expected_message):
        read_scenario(tmp_path / "bad.yaml")


def test_a_listed_event_can_have_its_keywords_beside_its_kind():
    events = yaml.safe_load("- event_trigger:\n  id: x\n  unit_engaged: D")
    assert run_recorded_battle(make_attacker(), make_defender(), events=events)["events"] == [{"minute": 5, "id": "x"}]


@pytest.mark.parametrize(
    ("units", "file_fields", "expected_message"),
    [
        ([make_attacker(order="support", support_unit="D"), make_defender()], {}, "'D' is an enemy"),
        ([make_attacker()], {}, "needs a unit with the side defender"),
        ([make_attacker(type="archer"), make_defender()], {}, "did you mean 'archers'?"),
        ([make_attacker(type="warships"), make_defender()], {}, "ships fight no land battle"),
        ([make_attacker(feature="hill"), make_defender()], {"features": [{"kind": "hill"}]}, "did you mean 'hill-1'?"),
        ([make_attacker(), make_defender()], {"terrain": "swamp"}, "unknown terrain 'swamp'"),
        ([make_attacker(), make_defender()], {"ai": {"defender": None}}, "the AI leads the defenders"),
        (
            [make_attacker(formation="f"), make_defender(formation="f")],
            {"formations": [{"key": "f"}]},
            "units of both sides",
        ),
        ([make_attacker(), make_defender()], {"battle": {"melee": {"reach_m": 0}}}, "rules.battle.melee.reach_m"),
    ],
)
def test_invalid_battle_file_is_rejected_with_its_cause(units, file_fields, expected_message):
    with pytest.raises(ValidationError) as exc_info:
        make_scenario(*units, **file_fields)
    assert expected_message in str(exc_info.value)


def test_record_of_a_later_format_is_rejected():
    blob = run_battles(make_army(), make_army(), record=True).records[0]
    with pytest.raises(ValueError, match="format 2"):
        read_timeline(b"\2" + blob[1:], ["a", "d"])


def test_battle_file_and_plan_in_the_docs_are_valid():
    def load_first_yaml_block(page_name):
        return yaml.safe_load((PROJECT_ROOT / "docs" / page_name).read_text().split("```yaml")[1].split("```")[0])

    run = run_recorded_scenario(parse_scenario(Document(load_first_yaml_block("battle-files.md"))), 0)
    assert run["events"][0]["id"] == "line_engaged"
    assert parse_schema(ArmyPlan, load_first_yaml_block("plans.md")).parsed_events.results[0].unit == "horse"
