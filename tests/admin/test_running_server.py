"""The admin's main workflow in a browser, against `realmwar serve`."""

from playwright.sync_api import expect

from tests.admin.support import make_border_world
from tests.support.admin import AdminSession, find_admin_sign_in_path
from tests.support.browser import browser, page  # noqa: F401


def test_admin_inspects_a_battle_then_tries_publishes_and_reverts_a_rule_change(sqlite_installation, page):  # noqa: F811
    def click_button(name):
        page.get_by_role("button", name=name, exact=True).click()

    def click_link(name):
        page.get_by_role("link", name=name).first.click()

    def expect_text(text):
        expect(page.get_by_text(text).first).to_be_visible(timeout=60_000)

    base_url = sqlite_installation.start_server()
    page.goto(base_url + find_admin_sign_in_path(sqlite_installation, base_url))
    click_button("Sign in as admin")
    click_link("New game from a world file")
    page.get_by_label("Key").fill("border")
    page.get_by_label("World file").set_input_files(sqlite_installation.write_world_file(make_border_world()))
    click_button("Create")
    click_button("Run turn 1")
    click_link("1 fight between allies")
    click_link("at keep")
    click_button("Cap Red Company")
    expect_text("Capped Red Company at aggressive from turn 2")

    click_link("attack: alliance, murderous")
    expect(page.get_by_label("evasive units attack at war")).to_be_disabled()
    page.get_by_label("murderous units attack at alliance").uncheck()
    page.get_by_label("alliance to the defender, war to the attacker").select_option("neutral")
    click_button("Save and review")
    click_button("Try the draft")
    expect_text("battle averted: 1")
    expect_text("Attack table: murderous units, at alliance: attack → do not attack")
    page.get_by_label("Note").fill("Allies keep the peace")
    click_button("Publish")
    expect_text("Version 2: Allies keep the peace")
    click_link("Go back to version 1")
    click_button("Go back now")
    expect_text("Published version 3")

    admin = AdminSession(sqlite_installation, base_url, page.context.cookies())
    admin.publish_rules(1, {"diplomacy.attack.neutral.normal": "true"})
    attack_table = admin.get("/admin/realms/game/1/export.json").json()["rules"]["diplomacy"]["attack"]
    assert (attack_table["alliance"], attack_table["neutral"][0]) == (["murderous"], "normal")
