"""Trials of a draft on past turns and on the open turn."""

import pytest

from realms.actions.stances import order_unit_stances
from realmwar.core import rng
from realmwar.core.errors import ValidationError
from realmwar.formats.world_files.writer import build_world_file
from realmwar.state.units import Stance
from rulesets.actions.trials import create_trial, parse_turn_ranges, run_trial
from tests.admin.support import make_border_world
from tests.support.worlds import make_unit, make_world_file
from turns.actions.sealing import seal_turn
from turns.models import Snapshot
from turns.queries.world import load_game_world

NO_ATTACK_ON_ALLIES = {"diplomacy.attack.alliance.murderous": "false"}
ATTACK_ON_NEUTRALS = {"diplomacy.attack.neutral.normal": "true"}


def get_differences(response):
    return {(difference["turn"], difference["region"]): difference for difference in response.context["differences"]}


def edit_and_run_trial(admin, changes, path="rules/", **fields):
    """Post `changes` to the rules page `path`, then start a trial with `fields`, by default of turn 1."""
    admin.post(path, changes)
    return admin.post("rules/draft/try/", fields or {"turns": "1"})


def test_trial_lists_each_differing_region_with_its_causes_and_changes_nothing(admin, game, play_next_turn):
    play_next_turn(game)
    initial_state, last_event = build_world_file(load_game_world(game).world), game.last_event
    differences = get_differences(
        edit_and_run_trial(
            admin, NO_ATTACK_ON_ALLIES | ATTACK_ON_NEUTRALS | {"diplomacy.support.war.alliance": "neutral"}
        )
    )
    assert {key: (difference["kind"], len(difference["causes"])) for key, difference in differences.items()} == {
        (1, "keep"): ("battle averted", 1),
        (1, "wood"): ("new battle", 1),
    }
    assert differences[1, "keep"]["before"][0]["allied"]
    assert "Red Company" in differences[1, "keep"]["realms"][0]["before"][0]
    assert (build_world_file(load_game_world(game).world), game.last_event, game.rulesets.count()) == (
        initial_state,
        last_event,
        1,
    )


def test_trial_of_a_past_turn_matches_a_game_played_with_those_rules_and_the_same_seed(
    admin, game, create_test_game, play_next_turn
):
    reference_game = create_test_game(
        make_border_world() | {"rules": {"diplomacy": {"support": {"neutral": {"alliance": "neutral"}}}}}, "twin"
    )
    for played_game in (game, reference_game, game):
        play_next_turn(played_game)
    response = edit_and_run_trial(admin, {"diplomacy.support.neutral.alliance": "neutral"})
    ford_difference = get_differences(response)[1, "ford"]
    assert ford_difference["kind"] == "other sides"
    for column, played_game in (("before", game), ("after", reference_game)):
        reports = [
            battle.load_report().build_summary()
            for battle in played_game.battles.filter(turn=1, region="ford").order_by("pk")
        ]
        assert [(outcome["text"], outcome["sides"]) for outcome in ford_difference[column]] == [
            (report["text"], report["sides"]) for report in reports
        ]
    assert {unit["key"]: unit["after"] for unit in ford_difference["units"]}["c1"] is None
    assert response.context["trial"].summaries[0]["as_stored"]


def test_relevant_value_changes_the_outcome_and_an_irrelevant_one_does_not(
    admin, other_admin, create_staff, create_test_game, play_next_turn
):
    game = create_test_game(
        make_world_file([make_unit("a", 300), make_unit("b", 260, type="archers")], {"a b": "war"}), "archery"
    )
    play_next_turn(game)
    admin.game = other_admin.game = game
    response = edit_and_run_trial(admin, {"troop_types.archers.attack": "500"}, "rules/values/troop_types.archers/")
    assert get_differences(response)[1, "ford"]["kind"] == "other winner"
    assert {realm["name"]: realm["delta"] > 0 for realm in response.context["realm_losses"]} == {"a": True, "b": False}
    response = edit_and_run_trial(
        other_admin, {"troop_types.camelry.attack": "500"}, "rules/values/troop_types.camelry/"
    )
    assert "No confrontation would change" in response.text


def test_neutral_own_column_changes_which_units_fight(admin, game, create_test_game, play_next_turn):
    units = [make_unit("a", 400, "aggressive"), make_unit("a", 100), make_unit("b", 300, "defensive")]
    admin.game = create_test_game(make_world_file(units), "raid")
    play_next_turn(admin.game)
    ford_difference = get_differences(edit_and_run_trial(admin, {"diplomacy.support.neutral.own": "neutral"}))[
        1, "ford"
    ]
    assert (ford_difference["kind"], ford_difference["units"][0]["key"], ford_difference["units"][0]["after"]) == (
        "other units",
        "a2",
        None,
    )
    assert [cause.name for cause in ford_difference["causes"]] == ["diplomacy.support.neutral.own"]


@pytest.mark.parametrize("is_sealed", [False, True])
def test_trial_of_the_open_turn_uses_pending_orders_and_never_the_game_secret(admin, game, monkeypatch, is_sealed):
    order_unit_stances(game.realms.get(key="c"), {"c2": Stance.NORMAL}, "ruler")
    if is_sealed:
        seal_turn(game)
    used_secrets, derive_seeds = set(), rng.derive_seeds
    monkeypatch.setattr(
        rng, "derive_seeds", lambda secret, *args: used_secrets.add(secret) or derive_seeds(secret, *args)
    )
    differences = get_differences(edit_and_run_trial(admin, NO_ATTACK_ON_ALLIES | ATTACK_ON_NEUTRALS, open="on"))
    assert list(differences) == [(game.open_turn, "wood")]
    assert sum(differences[game.open_turn, "wood"]["after"][0]["odds"].values()) == 100
    assert used_secrets
    assert bytes(game.secret) not in used_secrets
    assert "cannot be tried" in admin.post("rules/draft/try/", {"turns": "1"}).text


def test_turn_of_an_older_version_uses_the_whole_draft_or_only_its_changes(admin, game, play_next_turn):
    play_next_turn(game)
    admin.post("rules/", ATTACK_ON_NEUTRALS)
    admin.publish_rules()
    assert list(get_differences(edit_and_run_trial(admin, NO_ATTACK_ON_ALLIES))) == [(1, "wood"), (1, "keep")]
    assert list(get_differences(edit_and_run_trial(admin, {}, turns="1", changes_alone="on"))) == [(1, "keep")]


def test_past_turn_keeps_a_removed_troop_type_and_a_pruned_turn_is_reported(admin, create_test_game, play_next_turn):
    admin.game = game = create_test_game(
        make_world_file([make_unit("a"), make_unit("b", type="camelry")], {"a b": "war"}), "camels"
    )
    play_next_turn(game)
    play_next_turn(game)
    game.units.filter(type="camelry").delete()
    Snapshot.objects.filter(turn__number=2).delete()
    response = edit_and_run_trial(admin, {}, "rules/values/troop_types.camelry/remove/", turns="1-2")
    assert "No confrontation would change, in the 1 turn tried" in response.text
    assert "turn 2 has been pruned" in response.text


def test_trial_shows_progress_is_idempotent_and_becomes_outdated(admin, game, play_next_turn):
    play_next_turn(game)
    admin.post("rules/", ATTACK_ON_NEUTRALS)
    trial = create_trial(game, admin.user, [0, 1], changes_alone=False)
    assert "Tried 0 of 2 turns" in admin.get("rules/trial/").text
    run_trial(trial.pk)
    run_trial(trial.pk)
    assert [*trial.differences.order_by("turn").values_list("turn", flat=True)] == [1, 2]
    assert list(get_differences(admin.get("rules/trial/?turn=1&kind=0"))) == [(1, "wood")]
    admin.post("rules/", NO_ATTACK_ON_ALLIES)
    assert "have changed since this trial" in admin.get("rules/trial/").text


@pytest.mark.parametrize("text", ["3, 7-9", " 9 - 7,3,", "3 7\u20139", "3, 7 to 9, 8"])
def test_turn_ranges_accept_common_notations(text):
    assert parse_turn_ranges(text, 20) == [3, 7, 8, 9]


@pytest.mark.parametrize(
    ("text", "expected_message"), [("0", "1 to 500"), ("501", "1 to 500"), ("x", "not a turn"), ("1-101", "100")]
)
def test_invalid_turn_ranges_are_rejected(text, expected_message):
    with pytest.raises(ValidationError, match=expected_message):
        parse_turn_ranges(text, 500)
