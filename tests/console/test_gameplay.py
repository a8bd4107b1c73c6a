"""End-to-end gameplay in the console, in Chromium against a live server."""

import re

from playwright.sync_api import expect

from tests.console.live_server import PASSWORD
from tests.console.worlds import make_forced_battle_world, make_frontier_world


def click_button(container, name):
    container.get_by_role("button", name=name).first.click()


def open_tab(page, name):
    tab = page.get_by_role("navigation").get_by_role("link", name=name)
    tab.click()
    expect(tab).to_have_attribute("aria-current", "page")


def capture_canvas(page):
    return page.locator("canvas").evaluate("canvas => canvas.toDataURL()")


def test_a_turn_is_played_from_the_first_order_to_the_replay(console_server, page, open_page):
    world_file = make_forced_battle_world()
    world_file["units"][1]["stance"] = "defensive"
    game, rival_page, master_page = console_server.create_game(world_file), open_page(), open_page()
    game.join_by_invitation(page, "aldor")
    game.join_by_invitation(rival_page, "cael")
    master_page.goto(console_server.call_api("POST", "sign-in-links/")["url"])
    master_page.get_by_role("heading", name="Your games").or_(master_page.get_by_role("navigation")).wait_for()
    assert "sign-in" not in master_page.url
    game.open_view(master_page)

    open_tab(page, "Units")
    page.get_by_label("Stance of Pikes").select_option("aggressive")
    click_button(page, "Preview")
    expect(page.get_by_role("dialog")).to_contain_text(re.compile(r"At Ford, .* would attack .*\d+% attackers win"))
    assert game.call_api("GET", "units/pikes/")["stance"] == "defensive"
    click_button(page, "Confirm for turn 1")
    expect(page.get_by_role("row", name="Pikes")).to_contain_text("from turn 1")

    open_tab(page, "Diplomacy")
    click_button(page, "Aldor and Cael: war")
    page.get_by_role("radio", name="Peace").check()
    expect(page.get_by_role("dialog")).to_contain_text("Cael can accept until the end of turn 2")
    click_button(page, "Send")
    expect(page.get_by_role("button", name="Withdraw")).to_be_visible()
    open_tab(rival_page, "Diplomacy")
    click_button(rival_page, "Consider")
    click_button(rival_page, "Accept for turn 1")
    expect(rival_page.get_by_role("button", name="Cael and Aldor: peace")).to_be_visible()

    open_tab(page, "Realm")
    click_button(page.get_by_role("article", name="Warden"), "March")
    click_button(page, "Mill")
    expect(page.get_by_text("by land, in turn 1")).to_be_visible()
    page.get_by_label("Take over from").select_option("Marshal")
    expect(page.get_by_text("by land, in turn")).to_have_count(3)
    page.get_by_label("Take over from").select_option("Nobody")
    expect(page.get_by_text("by land, in turn")).to_have_count(1)
    click_button(page, "March in turn 1")
    expect(page.get_by_role("article", name="Warden")).to_contain_text("From Keep to Mill")

    click_button(master_page, "Run turn 1")
    expect(page.get_by_role("banner")).to_contain_text("Turn 2")
    open_tab(page, "Report")
    expect(page.get_by_text("Warden arrived at Mill")).to_be_visible()
    assert game.call_api("GET", "units/guard/")["region"] == "mill"
    assert game.call_api("GET", "relations/?realm=cael")["results"][0]["standing"] == "peace"

    open_tab(page, "Battles")
    page.get_by_role("link", name="Ford").click()
    expect(page.get_by_role("row", name="Pikes")).to_contain_text("began the fight")
    initial_image = capture_canvas(page)
    page.get_by_label("Speed").select_option("Fast")
    click_button(page, "Play")
    expect(page.get_by_label("Minute")).not_to_have_value(re.compile(r"^[01](\.|$)"))
    assert capture_canvas(page) != initial_image
    last_event_button = page.get_by_role("list", name="Timeline").get_by_role("button").last
    last_event_button.click()
    expect(page.get_by_label("Minute")).to_have_value(re.match(r"\d+", last_event_button.inner_text())[0])
    expect(page.locator(".upcoming")).to_have_count(0)


def test_a_plan_is_drafted_dragged_simulated_and_saved(console_server, page):
    game = console_server.create_game(make_frontier_world("confrontation"))
    game.open_view(page, "plan?region=ford&as=aldor")
    odds_panel = page.locator(".plan-odds")
    expect(odds_panel).to_contain_text("% to win")

    for option_index in range(page.get_by_label("Formation", exact=True).locator("option").count()):
        page.get_by_label("Formation", exact=True).select_option(index=option_index)
        page.get_by_label("Order", exact=True).select_option("withdraw")
    expect(odds_panel.locator("strong")).to_have_text("0%")

    page.get_by_label("Starts: m right").fill("0")
    page.get_by_label("Starts: m forward").fill("250")
    page.keyboard.press("Tab")
    canvas_box = page.locator("canvas").bounding_box()
    left, top = page.evaluate(FIND_SELECTED_FORMATION_SCRIPT)
    page.mouse.move(canvas_box["x"] + left, canvas_box["y"] + top)
    page.mouse.down()
    page.mouse.move(canvas_box["x"] + left + 80, canvas_box["y"] + top, steps=4)
    page.mouse.up()
    dragged_x = int(page.get_by_label("Starts: m right").input_value())
    assert dragged_x > 10

    events_field = page.get_by_label("Triggers, logic and results")
    events_field.fill("event_result\ntrigger_id nothing")
    click_button(page, "Save the plan")
    expect(page.locator("form .error-message")).to_contain_text("line 1")
    expect(events_field).to_have_value("event_result\ntrigger_id nothing")
    events_field.fill("")
    click_button(page, "Add an event")
    page.get_by_label("When", exact=True).select_option("minute_reached")
    page.get_by_role("dialog").get_by_role("button", name="Add").click()
    click_button(page, "Save the plan")
    expect(page.get_by_text("The plan counts from turn 1")).to_be_visible()
    plan = game.call_api("GET", "plans/ford/", realm="aldor")["plan"]
    assert {formation["order"] for formation in plan["formations"]} == {"withdraw"}
    assert dragged_x in [formation.get("x") for formation in plan["formations"]]
    assert "minute_reached 10" in plan["events"]
    page.errors[:] = [error for error in page.errors if "400" not in error]

    open_tab(page, "Plans")
    page.get_by_role("link", name="ford", exact=True).click()
    expect(page.get_by_label("Triggers, logic and results")).to_have_value(plan["events"])
    page.get_by_label("Against").select_option("All archers")
    page.get_by_label("Side", exact=True).select_option("attacker")
    click_button(page, "Draft a plan")
    expect(odds_panel).to_contain_text("Your stances are taken to be normal")
    page.once("dialog", lambda dialog: dialog.dismiss())
    page.get_by_role("link", name="Feed").click()
    expect(odds_panel).to_be_visible()
    page.once("dialog", lambda dialog: dialog.accept())
    open_tab(page, "Plans")
    click_button(page, "Delete…")
    click_button(page.get_by_role("dialog"), "Delete")
    expect(page.get_by_text("None yet")).to_be_visible()


FIND_SELECTED_FORMATION_SCRIPT = """async () => {
    await new Promise(requestAnimationFrame);
    const canvas = document.querySelector("canvas");
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    const pixelIndex = data.findIndex((red, offset) => offset % 4 == 0 && red == 0xd9 && data[offset + 1] == 0x9a) / 4;
    return [(pixelIndex % canvas.width) + 5, Math.floor(pixelIndex / canvas.width) + 5];
}"""
"""Returns the canvas coordinates of a point just inside the gold outline of the selected formation."""


def test_campaign_orders_are_submitted_and_withdrawn(console_server, page):
    game = console_server.create_game(make_frontier_world())
    game.open_view(page, "map/keep?as=aldor")
    click_button(page, "Recruit")
    page.get_by_label("Men", exact=True).fill("25")
    click_button(page, "Order for turn 1")
    expect(page.get_by_text("Raising 25")).to_be_visible()
    click_button(page, "Combat order")
    page.get_by_label("Risk", exact=True).select_option("Cautious")
    click_button(page, "Order for turn 1")
    expect(page.get_by_role("article", name="Warden")).to_contain_text("Cautious")
    open_tab(page, "Realm")
    click_button(page.get_by_role("listitem").filter(has_text="Keep raises 25"), "Take back")
    expect(page.get_by_text("Keep raises 25")).to_have_count(0)
    orders = game.call_api("GET", "orders/")["results"]
    assert [(order["kind"], order["order"]["risk"]) for order in orders] == [("combat", 1)]
    page.get_by_role("article", name="Marshal").get_by_text("Ratings and rank").click()
    click_button(page, "Dismiss")
    click_button(page, "Order for turn 1")
    expect(page.get_by_text("Marshal is dismissed.")).to_be_visible()


def test_a_password_change_rejects_a_wrong_old_password_and_clears_the_form_on_success(console_server, page):
    console_server.create_game(make_frontier_world("confrontation")).join_by_invitation(page, "aldor")
    page.get_by_role("link", name="Your games and account").click()
    page.get_by_text("Set a password").click()
    page.get_by_label("New password").fill("a short road south")
    click_button(page, "Set password")
    expect(page.get_by_role("alert")).to_have_text("Old password: is wrong.")
    assert "400" in page.errors.pop()
    page.get_by_label("Old password").fill(PASSWORD)
    click_button(page, "Set password")
    expect(page.get_by_text("Your password is set, and other devices are signed out.")).to_be_visible()
    expect(page.get_by_label("New password")).to_have_value("")


def test_a_master_edits_the_schedule_and_a_failed_save_preserves_the_input(console_server, page):
    game = console_server.create_game(make_frontier_world("confrontation"))
    game.open_view(page, "game")
    page.get_by_label("Deadlines").select_option("cron")
    page.get_by_label("Cron expression").fill("at teatime")
    click_button(page, "Save the schedule")
    expect(page.get_by_role("alert")).to_contain_text(re.compile("cron", re.I))
    expect(page.get_by_label("Cron expression")).to_have_value("at teatime")
    assert "400" in page.errors.pop()

    page.get_by_label("Deadlines").select_option("interval")
    click_button(page, "Save the schedule")
    expect(page.get_by_role("banner")).to_contain_text("runs in")
    click_button(page, "Pause")
    expect(page.get_by_role("banner")).to_contain_text("paused")
    click_button(page, "Resume")
    page.get_by_label("Look as").select_option("Brenn")
    click_button(page, "Ready?")
    expect(page.get_by_role("button", name="Ready")).to_have_attribute("aria-pressed", "true")
    schedule = game.call_api("GET", "schedule/")
    assert (schedule["every_seconds"], schedule["paused"], schedule["ready"]) == (86_400, False, ["brenn"])


def test_an_order_for_a_closed_turn_is_rejected_and_can_be_resubmitted(console_server, page):
    game = console_server.create_game(make_frontier_world("confrontation"))
    game.open_view(page, "units?as=aldor")
    page.get_by_label("Stance for many units").select_option("evasive")
    click_button(page, "Set stance")
    click_button(page, "Preview")
    game.run_turn()
    expect(page.get_by_text("The game has moved on")).to_be_attached()
    click_button(page, "Confirm for turn 1")
    expect(page.get_by_role("alert")).to_be_visible()
    assert "409" in page.errors.pop()
    click_button(page, "Cancel")
    click_button(page, "Preview")
    click_button(page, "Confirm for turn 2")
    expect(page.get_by_text("from turn 2", exact=True)).to_have_count(3)
    assert {unit["stance"] for unit in game.call_api("GET", "units/?realm=aldor")["results"]} == {"evasive"}
