"""Every page that publishes rules shows what the publication replaces."""

import pytest

from tests.support.admin import extract_draft_fingerprint
from turns.queries.world import load_latest_ruleset

ARCHERS_PATH, ATTACK_FIELD = "rules/values/troop_types.archers/", "troop_types.archers.attack"


def publish_attack(admin, value):
    admin.post(ARCHERS_PATH, {ATTACK_FIELD: value})
    admin.publish_rules()


@pytest.mark.parametrize("path", ["rules/draft/", "rules/trial/"])
def test_publish_form_shows_the_conflict_and_the_published_value(admin, other_admin, game, path):
    other_admin.post(ARCHERS_PATH, {ATTACK_FIELD: "27"})
    publish_attack(admin, "31")
    other_admin.post("rules/draft/try/", {"open": "on"})
    page_text = other_admin.get(path).text
    assert "<td>31</td><td><strong>27</strong></td>" in page_text
    publish_form = page_text.partition('id="publish"')[2].partition("</form>")[0]
    assert "ann published “31” in version 2" in publish_form
    other_admin.post("rules/draft/publish/", {"seal": extract_draft_fingerprint(page_text)})
    assert load_latest_ruleset(game).troop_types["archers"].attack == 27


def test_trial_page_shows_a_change_whose_troop_type_was_removed(admin, other_admin):
    other_admin.post(ARCHERS_PATH, {ATTACK_FIELD: "27"})
    admin.post(f"{ARCHERS_PATH}remove/")
    admin.publish_rules()
    assert "has been removed" in other_admin.post("rules/draft/try/", {"open": "on"}).text


def test_difference_compares_a_cell_with_the_version_that_its_turn_was_played_under(
    admin, other_admin, game, play_next_turn
):
    cell, other_cell = "diplomacy.attack.alliance.murderous", "diplomacy.attack.alliance.normal"
    play_next_turn(game)
    admin.post("rules/", {cell: "false"})
    admin.publish_rules()
    other_admin.post("rules/", {cell: "true", other_cell: "true"})
    differences = other_admin.post("rules/draft/try/", {"turns": "1"}).context["differences"]
    assert {cause.name for difference in differences for cause in difference["causes"]} == {other_cell}


def test_revert_page_names_the_publication_and_the_draft_value_that_it_replaces(admin, other_admin):
    other_admin.post(ARCHERS_PATH, {ATTACK_FIELD: "27"})
    publish_attack(admin, "31")
    page_text = other_admin.get("rules/versions/compare/?from=2&to=1").text
    assert "ann published “31” in version 2" in page_text
    assert "Your draft has “27”" in page_text


def test_revert_into_a_draft_is_rejected_after_a_newer_publication(admin, other_admin, game):
    publish_attack(other_admin, "27")
    publish_attack(admin, "31")
    response = other_admin.post("rules/versions/go-back/", {"from": 2, "to": 1, "draft": ""})
    assert "version 3 has been published since version 2" in response.text
    assert not game.drafts.exists()
