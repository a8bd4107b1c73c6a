"""The plan editor's use of the layout that the API returns."""

from playwright.sync_api import expect

from tests.console.worlds import make_frontier_world

READ_CANVAS_SCRIPT = "document.querySelector('canvas').toDataURL()"


def test_only_rearranging_a_formation_requests_a_layout(console_server, page):
    game = console_server.create_game(make_frontier_world("confrontation"))
    layout_requests = []
    page.on("request", lambda request: "plan-layouts" in request.url and layout_requests.append(request))
    game.open_view(page, "plan?region=ford&as=aldor")
    expect(page.locator(".plan-odds")).to_contain_text("% to win")
    page.get_by_label("Starts: m right").fill("50")
    page.get_by_label("Facing").fill("30")
    page.keyboard.press("Tab")
    # Invalid events must not prevent a layout.
    page.get_by_label("Triggers, logic and results").fill("event_result")
    expect(page.locator(".plan-odds .error-message")).to_be_visible()
    assert len(layout_requests) == 1

    page.get_by_text("Its units").click()
    image_with_unit = page.evaluate(READ_CANVAS_SCRIPT)
    with page.expect_response("**/plan-layouts/") as response_info:
        page.locator("details").get_by_role("checkbox", checked=True).first.click()
    assert response_info.value.ok
    page.wait_for_function(f"image => {READ_CANVAS_SCRIPT} !== image", arg=image_with_unit)
    assert len(layout_requests) == 2
    page.errors[:] = [error for error in page.errors if "400" not in error]
