"""Properties of every view: HTML escaping, phone layout, access by role, keyboard use and error handling."""

import re

import pytest
import requests
from playwright.sync_api import Error, expect

from tests.console.live_server import PASSWORD
from tests.console.worlds import make_forced_battle_world, make_frontier_world

MARKUP = "<img src=x onerror=alert(1)>"
HEADINGS_BY_VIEW = {
    "map": "Regions",
    "map/keep": "Routes",
    "campaign": "Commanders",
    "units": "What the stances mean",
    "plans": "Saved plans",
    "plan?region=keep": "Keep the plan",
    "diplomacy": "Offers and notice",
    "report": "Battle reports",
    "battles": "Turn 1",
    "battle/1-ford-1": "Why they fought",
    "feed": "Turn 1",
    "game": "Players",
}


def test_every_view_escapes_markup_and_fits_a_phone_viewport(console_server, page):
    game = console_server.create_game(make_forced_battle_world(format_name=lambda key: f"{MARKUP}{key}"))
    game.run_turn()
    game.call_api("POST", "invitations/", {"realm": "aldor", "captain": MARKUP})
    page.set_viewport_size({"width": 360, "height": 740})
    for view, heading in HEADINGS_BY_VIEW.items():
        game.open_view(page, f"{view}{'&' if '?' in view else '?'}as=aldor")
        expect(page.get_by_role("heading", name=heading, exact=True)).to_be_visible()
        expect(page.locator(".loading")).to_have_count(0)
        expect(page.get_by_role("main")).to_contain_text(MARKUP)
        assert page.locator("img, .error-message").count() == 0, view
        assert page.evaluate("document.documentElement.scrollWidth") == 360, view


def test_the_content_security_policy_blocks_html_injection_and_other_origins(console_server, page):
    policy = requests.get(console_server.base_url, timeout=30).headers["Content-Security-Policy"]
    assert {source for directive in policy.split("; ") for source in directive.split()[1:]} == {
        "'none'",
        "'self'",
        "'script'",
    }
    page.goto(console_server.base_url)
    with pytest.raises(Error, match="TrustedHTML"):
        page.evaluate("document.body.innerHTML = '<b>markup</b>'")
    page.errors[:] = [error for error in page.errors if "TrustedHTML" not in error]


def test_a_captain_sees_only_their_units_and_signs_in_again_by_password(console_server, page):
    game = console_server.create_game(make_frontier_world())
    game.join_by_invitation(page, "aldor", captain="Kay")
    tabs = page.get_by_role("navigation").get_by_role("link")
    expect(tabs).to_have_text(["Map", "Units", "Diplomacy", "Battles", "Feed", "Game"])
    for tab in tabs.all():
        tab.click()
        expect(tab).to_have_attribute("aria-current", "page")
        expect(page.locator(".loading")).to_have_count(0)
        expect(
            page.get_by_role("button", name=re.compile("Run turn|Ready|Cap the|Aldor and|Make a link"))
        ).to_have_count(0)
    tabs.nth(1).click()
    expect(page.locator("tbody strong")).to_have_text(["Spears"])

    page.get_by_role("link", name="Your games").click()
    page.get_by_role("button", name="Sign out").click()
    page.get_by_label("Username").fill(f"{game.key}-aldor-captain")
    page.get_by_label("Password").fill("wrong")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("password is wrong")
    assert "401" in page.errors.pop()
    page.get_by_label("Password").fill(PASSWORD)
    page.keyboard.press("Enter")
    expect(page.get_by_role("banner")).to_contain_text("Kay, captain of Aldor")


def test_a_used_sign_in_link_shows_an_error_and_a_token_signs_in(console_server, page):
    page.goto(f"{console_server.base_url}/#sign-in=spent")
    expect(page.get_by_role("alert")).to_contain_text("used")
    assert "404" in page.errors.pop()
    page.get_by_text("Use a token instead").click()
    page.get_by_label("Token").fill(f" {console_server.master_token} ")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="Your games").or_(page.get_by_role("navigation"))).to_be_visible()
    assert page.evaluate("localStorage.getItem('realmwar-token')") not in (None, console_server.master_token)


def focus_with_tab_key(page, target):
    expect(target).to_be_visible()
    for _ in range(60):
        page.keyboard.press("Tab")
        if target.evaluate("element => element === document.activeElement"):
            return
    pytest.fail(f"Tab does not reach {target}")


def test_a_world_without_coordinates_is_listed_and_played_by_keyboard(console_server, page):
    world_file = make_frontier_world("confrontation")
    world_file["regions"] = [{"key": region["key"], "name": region["name"]} for region in world_file["regions"]]
    game = console_server.create_game(world_file)
    game.open_view(page, "map?as=aldor")
    expect(page.get_by_text("This world has no coordinates")).to_be_visible()
    assert page.locator("canvas").count() == 0
    steps = [
        (page.get_by_role("button", name="Keep"), "Enter"),
        (page.get_by_role("link", name="Set stances"), "Enter"),
        (page.get_by_label("Stance of Guard"), "ArrowDown"),
        (page.get_by_role("button", name="Preview"), "Enter"),
        (page.get_by_role("button", name="Confirm"), "Enter"),
    ]
    for target, key in steps:
        focus_with_tab_key(page, target)
        page.keyboard.press(key)
    expect(page.get_by_role("dialog")).to_have_count(0)
    assert game.call_api("GET", "units/guard/")["stance"] == "aggressive"


def test_a_view_that_fails_to_load_shows_the_error_and_can_be_retried(console_server, page):
    game = console_server.create_game(make_frontier_world("confrontation"))
    page.route("**/battles/?*", lambda route: route.abort(), times=1)
    game.open_view(page, "battles")
    expect(page.get_by_role("alert")).to_contain_text("The server cannot be reached")
    assert "ERR_FAILED" in page.errors.pop()
    page.get_by_role("button", name="Try again").click()
    expect(page.get_by_text("No battle has been fought")).to_be_visible()
