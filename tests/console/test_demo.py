"""`realmwar serve --demo`."""

from django.contrib.auth.models import User
from playwright.sync_api import expect

from accounts.actions.sign_in import redeem_sign_in_link
from accounts.actions.users import get_or_create_user
from console.demo import DEMO_GAME_KEY, DEMO_TURN_COUNT, create_demo_links
from realms.models import Game
from tests.console.worlds import make_frontier_world


def redeem_links(links):
    return [redeem_sign_in_link(path.partition("=")[2]) for path in links.values()]


def test_the_demo_is_created_once_and_grants_no_access_to_a_real_game_or_account(create_test_game, transactional_db):
    real_game, existing_user = create_test_game(make_frontier_world(), DEMO_GAME_KEY), get_or_create_user("demo-player")
    ruler, master = redeem_links(create_demo_links())
    demo_game = Game.objects.exclude(pk=real_game.pk).get()
    assert demo_game.resolved_turn == DEMO_TURN_COUNT
    assert ruler.players.get().game == master.game_master_roles.get().game == demo_game
    assert ruler != existing_user
    assert not master.is_superuser
    assert demo_game.battles.filter(witnesses__realm=ruler.players.get().realm).exists()

    assert redeem_links(create_demo_links()) == [ruler, master]
    assert (Game.objects.count(), User.objects.count(), demo_game.turns.count()) == (2, 3, DEMO_TURN_COUNT)


def test_the_printed_links_open_the_demo_as_its_ruler_and_as_its_master(sqlite_installation, page, open_page):
    server = sqlite_installation.start_command("serve", "--demo", "--port", 0)
    master_page = open_page()
    master_page.goto(sqlite_installation.wait_for_output(server, r"Game master: +(\S+)")[1])
    page.goto(sqlite_installation.wait_for_output(server, r"Ruler of .*: +(http\S+)")[1])
    expect(page.get_by_role("banner")).to_contain_text("Ruler of")
    master_page.get_by_role("button", name=f"Run turn {DEMO_TURN_COUNT + 1}").click()
    expect(page.get_by_role("banner")).to_contain_text(f"Turn {DEMO_TURN_COUNT + 2}")
    expect(page.locator("canvas")).to_be_visible()
