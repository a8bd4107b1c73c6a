"""What a battle reveals of the enemy's men, measured over many seeded battles."""

import numpy as np
import pytest

from realmwar.battles.reports.document import BattleReportReader, ReportViewer
from realmwar.core.rng import derive_secret
from realmwar.turns.fog import build_fogged_world
from realmwar.turns.resolution import compute_turn
from realmwar.turns.world import TurnOrders
from tests.api.scenario import GAME_PATH
from tests.campaign.scenarios import make_replicated_world, make_troops
from tests.campaign.scenarios import play_turn as play_campaign
from tests.support.api import create_player_client
from tests.support.leaks import collect_numbers, find_best_predictor, measure_fit_error
from tests.support.worlds import make_unit, make_world, make_world_file, parse_world_file

BATTLE_COUNT = 100
SECRET = derive_secret(1)
WAR = {"aldor brenn": "war"}
ALLIANCE = WAR | {"aldor cael": "alliance", "brenn cael": "war"}
INFANTRY = ["heavy_infantry"]
MIXED = [*INFANTRY * 3, "archers", "archers", "light_cavalry"]

SCENARIOS = {
    "one block, deepened": {"own": (2500, INFANTRY), "enemy": (1100, 2100, INFANTRY)},
    "one block, enemy deepened": {"own": (1000, INFANTRY), "enemy": (1400, 2600, INFANTRY)},
    "lines, deepened": {"own": (5000, INFANTRY * 8), "enemy": (2300, 4500, INFANTRY * 5)},
    "lines, about equal": {"own": (1200, INFANTRY * 6), "enemy": (800, 1700, INFANTRY * 4)},
    "lines, overwhelming": {"own": (8000, INFANTRY * 10), "enemy": (1200, 2600, INFANTRY * 3)},
    "lines, outnumbered": {"own": (900, INFANTRY * 3), "enemy": (2500, 5500, INFANTRY * 8)},
    "many small units": {"own": (8000, INFANTRY * 40), "enemy": (1200, 2600, INFANTRY * 3)},
    "many small enemies": {"own": (1500, INFANTRY * 2), "enemy": (4500, 9500, INFANTRY * 40)},
    "mixed arms": {"own": (4000, MIXED), "enemy": (2000, 4500, MIXED)},
    "with an ally": {"own": (2500, MIXED), "enemy": (2200, 4500, MIXED), "ally_men": 2000},
    "scout at the edge": {"own": (1200, INFANTRY * 4), "enemy": (3200, 7000, INFANTRY * 4), "planned": "aldor"},
    "enemy formation": {"own": (2000, INFANTRY * 4), "enemy": (1400, 3000, INFANTRY * 4), "planned": "brenn"},
    "strategic model": {"own": (3000, INFANTRY * 2), "enemy": (1500, 3300, INFANTRY * 2), "model": "strategic"},
}
"""`own` is Aldor's men and unit types; `enemy` is the range of Brenn's men, and its unit types."""


def build_world_file(own, enemy, ally_men=0, planned=None, model="tactical", battle_count=BATTLE_COUNT):
    """Return a world file with one battle per region, and Brenn's exact men in each."""
    generator, units, plans = np.random.default_rng(1), [], []
    true_men = np.exp(generator.uniform(*np.log(enemy[:2]), battle_count)).astype(int) // len(enemy[2]) * len(enemy[2])
    for index, enemy_men in enumerate(true_men.tolist()):
        armies = {"aldor": own, "brenn": (enemy_men, enemy[2])} | ({"cael": (ally_men, MIXED)} if ally_men else {})
        keys = {realm: [f"{realm}{index:03}{row:02}" for row in range(len(army[1]))] for realm, army in armies.items()}
        for realm, (men, types) in armies.items():
            for key, troop_type in zip(keys[realm], types, strict=True):
                units.append(make_unit(realm, men // len(types), key=key, type=troop_type, region=f"r{index:03}"))
        if planned == "aldor":
            plans.append({"units": [{"key": keys["aldor"][0], "x": 5000, "y": 200, "order": "hold"}]})
        elif planned == "brenn":
            members = [{"key": key, "formation": "line"} for key in keys["brenn"]]
            plans.append({"units": members, "formations": [{"key": "line", "x": 0, "y": 250}]})
    plans = [plan | {"key": f"p{index}", "realm": planned} for index, plan in enumerate(plans)]
    return make_world_file(units, ALLIANCE if ally_men else WAR, {"battle": {"model": model}}, plans=plans), true_men


def resolve_first_battles(world_file):
    """Return a reader of each region's first battle, with Aldor's fog."""
    world = parse_world_file(world_file)
    battles, viewer = (
        compute_turn(world, TurnOrders(), SECRET, 1).battle_result.battles,
        ReportViewer("aldor", SECRET, world.rules.fog),
    )
    first_battles = battles.take_rows(battles.number == 1)
    return [BattleReportReader(blob, 1, 1, viewer) for blob in first_battles.report[np.argsort(first_battles.region)]]


@pytest.mark.parametrize("name", SCENARIOS)
def test_no_number_predicts_the_enemys_men_much_better_than_the_estimate(create_test_game, name):
    world_file, true_men = build_world_file(**SCENARIOS[name])
    previews = create_player_client(create_test_game(world_file), "aldor").post(f"{GAME_PATH}previews/", {"runs": 1})[
        "regions"
    ]
    samples, estimates = [], []
    for battle, preview in zip(resolve_first_battles(world_file), previews, strict=True):
        report = battle.build_document()
        samples.append(collect_numbers(report, battle.build_replay(), preview))
        estimates.append(next(army["men"] for army in report["armies"] if army["realm"] == "brenn"))
    estimate_error = measure_fit_error(true_men, estimates)
    best_error, path = find_best_predictor(true_men, np.array(estimates), samples)
    print(f"{name}: estimate {estimate_error:.1%}, best {best_error:.1%} by {path}")
    assert estimate_error > 0.08
    assert best_error > estimate_error / 2, path


def test_a_replay_is_drawn_from_the_estimate_and_the_games_troop_types(create_test_game, play_next_turn):
    rules = {"troop_types": {"heavy_infantry": {"ranks": 10}}}
    game = create_test_game(make_world_file([make_unit("aldor", 2500), make_unit("brenn", 1537)], WAR, rules))
    play_next_turn(game)
    blocks = {
        block["key"]: block
        for block in create_player_client(game, "aldor").get(f"{GAME_PATH}battles/1-ford-1/replay/")["units"]
    }
    estimated_line_m = blocks["brenn1"]["men"] / 10
    assert blocks["brenn1"]["frontage_m"] == estimated_line_m != 153.7
    assert blocks["aldor1"]["frontage_m"] == estimated_line_m + 40


def list_corners(block, frame, row):
    """Return the corners of `block` as the console draws it, with a depth proportional to its remaining men."""
    angle = np.radians(frame["facing"][row])
    forward_offset = np.array([np.sin(angle), np.cos(angle)]) * block["depth_m"] * frame["men"][row] / block["men"] / 2
    right_offset = np.array([np.cos(angle), -np.sin(angle)]) * block["frontage_m"] / 2
    centre = np.array([frame["x"][row], frame["y"][row]])
    return np.array(
        [
            centre + forward_offset + right_offset,
            centre + forward_offset - right_offset,
            centre - forward_offset - right_offset,
            centre - forward_offset + right_offset,
        ]
    )


def measure_gap(corners, other_corners):
    """Return the widest gap between two rectangles along the direction of any of their edges."""
    edges = np.vstack([np.diff(rectangle[:3], axis=0) for rectangle in (corners, other_corners)])
    axes = edges / np.maximum(np.linalg.norm(edges, axis=1, keepdims=True), 1e-9)
    projection, other_projection = corners @ axes.T, other_corners @ axes.T
    return np.maximum(
        projection.min(axis=0) - other_projection.max(axis=0), other_projection.min(axis=0) - projection.max(axis=0)
    ).max()


@pytest.mark.parametrize("name", ["one block, deepened", "lines, overwhelming", "with an ally", "enemy formation"])
def test_blocks_in_melee_touch_and_all_are_on_the_field(name):
    gaps = []
    for battle in resolve_first_battles(build_world_file(**SCENARIOS[name], battle_count=8)[0]):
        replay = battle.build_replay()
        blocks = replay["units"]
        for frame in replay["frames"]:
            assert np.abs(frame["x"]).max() <= replay["field"]["width_m"] / 2
            corners = {row: list_corners(blocks[row], frame, row) for row in np.flatnonzero(frame["fighting"])}
            for row, own_corners in corners.items():
                enemies = [
                    enemy_corners
                    for other_row, enemy_corners in corners.items()
                    if blocks[other_row]["side"] != blocks[row]["side"]
                ]
                gaps += [min(measure_gap(own_corners, enemy_corners) for enemy_corners in enemies)] if enemies else []
    assert len(gaps) > 40
    assert max(gaps) < 1


def estimate_men(men, seed, region="ford", **fog):
    world = make_world(
        [make_unit("aldor", 500, region=region), make_unit("brenn", men, region=region)], rules={"fog": fog}
    )
    return int(build_fogged_world(world, 0, derive_secret(seed)).world.units.men[1])


def measure_spread(ratios):
    return float(np.std(np.log(ratios)))


def test_a_known_estimate_error_does_not_predict_the_error_after_losses():
    before, after = (np.array([estimate_men(men, seed) / men for seed in range(60)]) for men in (1237, 1150))
    assert measure_spread(after / before) > measure_spread(after)


def test_averaging_estimates_across_regions_and_small_losses_does_not_reduce_the_error():
    single_ratios, averaged_ratios = [], []
    for seed in range(40):
        ratios = [estimate_men(1237 - lost, seed, f"region{lost}") / 1237 for lost in range(6)]
        single_ratios.append(ratios[0])
        averaged_ratios.append(np.mean(ratios))
    assert measure_spread(averaged_ratios) > 0.9 * measure_spread(single_ratios)


def test_estimates_under_two_sizes_of_error_cannot_be_solved_for_the_men():
    low_error_estimates, high_error_estimates = (
        np.array([estimate_men(1237, seed, force_error=error, unit_error=0) for seed in range(40)])
        for error in (0.2, 0.4)
    )
    assert measure_spread(2 * low_error_estimates - high_error_estimates) > measure_spread(low_error_estimates)


def test_the_losses_of_an_assault_do_not_give_the_garrisons_men():
    units = [make_troops("a", "x", 8000), make_troops("b", "x", 1237)]
    rules = {"sieges": {"assault_chance": 0, "assault_chance_step": 0}}
    world = make_replicated_world(100, "engagement retreats sieges", units, regions={"x": "b"}, rules=rules, fog={})
    losses = [-entry["men"] for entry in play_campaign(world).get_entries("a", "repulsed")]
    assert len(losses) > 40
    assert measure_spread(losses) > 0.08
