"""The console in Chromium with no graphics card, on large games: frame times, and how long views take to open."""

import os
import shutil
import statistics
import time

from playwright.sync_api import sync_playwright

from benchmarks.results import BenchmarkResult, make_millisecond_result
from benchmarks.worlds import make_war_world
from tests.console.live_server import LiveServer
from tests.support.installation import Installation

FRAME_COUNT = 120
IDLE_DELAY_MS = 1000
MAX_FRAME_INTERVAL_MS = 1000 / 30
FRAME_INTERVALS_SCRIPT = """async ([keys, frames]) => {
    const times = [];
    while (times.length <= frames) {
        const key = keys[times.length % keys.length];
        if (key) document.querySelector("canvas").dispatchEvent(new KeyboardEvent("keydown", { key }));
        times.push(await new Promise(requestAnimationFrame));
    }
    return times.slice(1).map((time, row) => time - times[row]);
}"""
"""Presses one of the keys before each frame."""
NAVIGATION_KEYS = [key for key in ("ArrowLeft", "ArrowUp", "ArrowRight", "ArrowDown") for _ in range(4)] + ["+", "-"]


def run_benchmark(output_directory):
    installation = Installation(output_directory)
    try:
        server = LiveServer(installation)
        large_map_game = server.create_game(
            installation.run_json_command("generate", "--realms", 500, "--regions", 10_000, "--units", 100_000)
        )
        crowded_game = server.create_game(make_crowded_world())
        for game in (large_map_game, crowded_game):
            game.run_turn()
        with sync_playwright() as playwright:
            executable = os.environ.get("REALMWAR_CHROMIUM") or shutil.which("chromium")
            browser = playwright.chromium.launch(executable_path=executable, args=["--disable-gpu", "--disable-quic"])
            page = browser.new_page(viewport={"width": 1280, "height": 800})
            page.set_default_timeout(300_000)
            yield from measure_map(page, large_map_game)
            yield from measure_crowded_views(page, crowded_game)
    finally:
        installation.kill_all_processes()


def make_crowded_world():
    """500 realms that are all at war, one with 50,000 units at home, and a battle of 1,000 units a side."""
    world = make_war_world(battles=1, realms=500, per_side=1000)
    world["regions"] += [{"key": f"home-{index}"} for index in range(100)]
    unit_defaults = {"realm": "realm-0", "type": "archers", "men": 100}
    world["units"] += [
        unit_defaults | {"key": f"home-{index}", "region": f"home-{index % 100}"} for index in range(50_000)
    ]
    return world


def measure_map(page, game):
    yield measure_opening("Opening a map of 10,000 regions, as game master", page, game, "map", "canvas")
    yield measure_frames("Moving over all of it", page, NAVIGATION_KEYS)
    yield measure_repaint("Painting it afresh, once at rest", page)
    for _ in range(4):
        page.get_by_role("button", name="Zoom in").click()
    page.wait_for_timeout(IDLE_DELAY_MS)
    yield measure_frames("Moving over it from nearer", page, NAVIGATION_KEYS)
    yield measure_repaint("Painting that afresh", page)
    realm = game.call_api("GET", "realms/")["results"][0]["key"]
    yield measure_opening("Opening it as a realm", page, game, f"map?as={realm}", "canvas")
    yield measure_frames("Moving over that realm", page, NAVIGATION_KEYS)


def measure_crowded_views(page, game):
    yield measure_opening("Opening a replay of 2,000 units", page, game, "battle/1-region-0-1", ".battle-layout")
    page.get_by_label("Speed").select_option("Normal")
    page.get_by_label("Minute").fill("3")
    page.get_by_role("button", name="Show all").click()
    page.get_by_role("button", name="Play").click()
    yield measure_frames("Playing it, with all of them in view", page, [None])
    yield measure_opening("Opening the units of a realm with 50,000", page, game, "units?as=realm-0", "tbody")
    yield measure_opening("Finding one of them", page, game, "units?as=realm-0&search=home-49999", "text=home-49999")
    yield measure_opening("Opening the relations of 500 realms", page, game, "diplomacy?as=realm-0", ".matrix")


def measure_opening(label, page, game, view, selector):
    start = time.perf_counter()
    game.open_view(page, view)
    page.locator(selector).first.wait_for()
    page.evaluate(FRAME_INTERVALS_SCRIPT, [[None], 1])
    return make_millisecond_result(label, time.perf_counter() - start)


def measure_frames(label, page, keys):
    intervals, seconds = run_with_cpu_time(page, lambda: page.evaluate(FRAME_INTERVALS_SCRIPT, [keys, FRAME_COUNT]))
    median, p95, work_ms = (
        statistics.median(intervals),
        statistics.quantiles(intervals, n=20)[-1],
        1000 * seconds / FRAME_COUNT,
    )
    result = f"a frame every {median:.1f} ms, 95% within {p95:.1f} ms; {work_ms:.1f} ms of work each"
    return BenchmarkResult(label, result, "30 frames a second", median <= MAX_FRAME_INTERVAL_MS + 1)


def measure_repaint(label, page):
    """Measure the repaint after panning stops; while panning, a large map is a cached bitmap."""

    def pan_once():
        page.evaluate(FRAME_INTERVALS_SCRIPT, [["ArrowLeft"], 0])
        page.wait_for_timeout(IDLE_DELAY_MS)

    page.wait_for_timeout(IDLE_DELAY_MS)
    return make_millisecond_result(label, run_with_cpu_time(page, pan_once)[1])


def run_with_cpu_time(page, action):
    """Return the result of `action` and the CPU seconds of the page's main thread, which other load does not affect."""
    cdp_session = page.context.new_cdp_session(page)
    cdp_session.send("Performance.enable", {"timeDomain": "threadTicks"})
    result = action()
    metrics = {metric["name"]: metric["value"] for metric in cdp_session.send("Performance.getMetrics")["metrics"]}
    cdp_session.detach()
    return result, metrics["TaskDuration"]
