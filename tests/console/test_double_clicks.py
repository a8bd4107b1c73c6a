"""The second click of a double click changes nothing, in the console and in the admin."""

import pytest
from playwright.sync_api import expect

from tests.console.worlds import make_frontier_world
from tests.support.admin import find_admin_sign_in_path

# The page times both clicks, so a slow test process cannot stretch the interval. The second click is sent after 400 ms
# or, on a slow server, as soon as the response to the first is rendered: the worst case.
DOUBLE_CLICK_SCRIPT = """async (button, expectedText) => {
  const { x, y, width, height } = button.getBoundingClientRect();
  const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
  button.click();
  await sleep(400);
  while (!document.body.innerText.includes(expectedText)) await sleep(10);
  const sameButton = button.isConnected ? button : document.elementFromPoint(x + width / 2, y + height / 2);
  sameButton.click();
}"""


def get_button(page, name):
    return page.get_by_role("button", name=name).first


def double_click_button(page, name, expected_text):
    """Double-click the button `name`, and return the URLs of the write requests that it sent."""
    requests, button = [], get_button(page, name)
    button.click(trial=True)
    page.on("request", lambda request: request.method != "GET" and requests.append(request.url))
    button.evaluate(DOUBLE_CLICK_SCRIPT, expected_text)
    page.evaluate("fetch('/healthz').then((response) => response.status)")
    return requests


def test_run_turn_runs_one_turn(console_server, page):
    game = console_server.create_game(make_frontier_world("confrontation"))
    game.open_view(page, "game")
    assert len(double_click_button(page, "Run turn 1", "Run turn 2")) == 1
    assert game.call_api("GET", "")["open_turn"] == 2
    get_button(page, "Run turn 2").click()
    expect(get_button(page, "Run turn 3")).to_be_visible()


@pytest.mark.parametrize(
    ("other_realms", "expected_text", "expected_state"),
    [(["brenn", "cael"], "Turn 2", (2, [])), ([], "✓ Ready", (1, ["aldor"]))],
    ids=["last realm", "first realm"],
)
def test_ready_is_declared_once(console_server, page, other_realms, expected_text, expected_state):
    game = console_server.create_game(make_frontier_world("confrontation"))
    game.call_api("PATCH", "schedule/", {"when_ready": True})
    for realm in other_realms:
        game.call_api("PUT", "readiness/", {"ready": True}, realm)
    game.open_view(page, "game?as=aldor")
    assert len(double_click_button(page, "Ready?", expected_text)) == 1
    schedule = game.call_api("GET", "schedule/")
    assert (schedule["open_turn"], schedule["ready"]) == expected_state


@pytest.mark.parametrize(("name", "expected_text"), [("Pause", "Resume"), ("Make a link", "Invitation link")])
def test_other_buttons_send_one_request(console_server, page, name, expected_text):
    console_server.create_game(make_frontier_world("confrontation")).open_view(page, "game")
    assert len(double_click_button(page, name, expected_text)) == 1


def test_run_turn_ignores_a_click_just_after_another_user_ran_the_turn(console_server, page):
    game = console_server.create_game(make_frontier_world("confrontation"))
    game.open_view(page, "game")
    get_button(page, "Run turn 1").evaluate(
        "button => new MutationObserver(() => button.innerText === 'Run turn 2' && button.click())"
        ".observe(button, { childList: true })"
    )
    game.run_turn()
    expect(get_button(page, "Run turn 2")).to_be_enabled()
    assert game.call_api("GET", "")["open_turn"] == 2


@pytest.fixture(scope="module")
def admin_context(browser, console_server):
    context = browser.new_context(base_url=console_server.base_url, viewport={"width": 1280, "height": 900})
    context.set_default_timeout(60_000)
    page = context.new_page()
    page.goto(find_admin_sign_in_path(console_server.installation, console_server.base_url))
    get_button(page, "Sign in as admin").click()
    page.wait_for_url("**/admin/")
    return context


@pytest.fixture
def admin_page(admin_context):
    with admin_context.new_page() as page:
        yield page


def open_admin_game(page, game):
    page.goto("/admin/")
    page.get_by_role("link", name=f"{game.key} ·").click()


# Pauses every CSS animation of a new page at 400 ms, so a slow test process cannot stretch the interval.
PAUSE_ANIMATIONS_SCRIPT = """addEventListener("DOMContentLoaded", () => {
  for (const animation of document.getAnimations()) {
    animation.pause();
    animation.currentTime = 400;
  }
})"""


def test_run_turn_in_the_admin_runs_one_turn(console_server, admin_page):
    game, page = console_server.create_game(make_frontier_world("confrontation")), admin_page
    open_admin_game(page, game)
    get_button(page, "Run turn 1").click(trial=True)
    page.add_init_script(PAUSE_ANIMATIONS_SCRIPT)
    get_button(page, "Run turn 1").click()
    bounding_box = get_button(page, "Run turn 2").bounding_box()
    page.wait_for_load_state()
    page.mouse.click(bounding_box["x"] + bounding_box["width"] / 2, bounding_box["y"] + bounding_box["height"] / 2)
    page.wait_for_timeout(400)
    assert game.call_api("GET", "")["open_turn"] == 2
    page.evaluate("document.getAnimations().forEach((animation) => animation.play())")
    get_button(page, "Run turn 2").click()
    expect(get_button(page, "Run turn 3")).to_be_visible()


def test_an_admin_form_is_submitted_once_while_its_response_is_pending(console_server, admin_page):
    game, page = console_server.create_game(make_frontier_world("confrontation")), admin_page
    open_admin_game(page, game)
    page.get_by_role("link", name="Players").click()
    page.get_by_role("link", name="Add player").click()
    page.get_by_label("Realm").fill("aldor")
    requests = []
    # A 204 response leaves the page in place, as a pending response does.
    page.route("**/player/add/**", lambda route: requests.append(route.request) or route.fulfill(status=204))
    for _ in range(2):
        get_button(page, "Add").evaluate("button => button.click()")
        page.wait_for_timeout(400)
    assert len(requests) == 1
