"""The console reports pruned history."""

from playwright.sync_api import expect

from tests.console.live_server import LiveServer
from tests.support.worlds import make_unit, make_world_file


def test_the_feed_the_battle_list_and_a_report_show_a_pruning_notice(sqlite_installation, page):
    game = LiveServer(sqlite_installation).create_game(
        make_world_file([make_unit("a", 3000), make_unit("b", 2000)], {"a b": "war"})
    )
    game.run_turn()
    game.run_turn()
    sqlite_installation.run_command("prune", game.key, "--keep", 1)
    for view, message in (
        ("feed", "Earlier events have been pruned."),
        ("battles", "The battles up to turn 1 have been pruned."),
        ("battle/1-ford-1", f"Turn 1 of {game.key} has been pruned"),
    ):
        game.open_view(page, view)
        expect(page.get_by_text(message)).to_be_visible()
    assert "410" in page.errors.pop()
