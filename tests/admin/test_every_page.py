"""Invariants of every admin page: escaping, permissions and query counts."""

import base64
import re

from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import URLResolver

from accounts.actions.users import add_ruler_with_token
from tests.admin.support import make_border_world
from tests.support.worlds import make_unit, make_world_file
from turns.admin.games import game_urlpatterns

MARKUP = "<xss a='\">"
RELATED_NAMES_BY_MODEL_PATH = {
    "realms/realm": "realms",
    "realms/region": "regions",
    "realms/route": "routes",
    "realms/unit": "units",
    "diplomacy/realmrelation": "relations",
    "accounts/player": "players",
    "battles/battle": "battles",
    "realms/event": "events",
}


def iter_routes(urlpatterns):
    for entry in urlpatterns:
        suffixes = iter_routes(entry.url_patterns) if isinstance(entry, URLResolver) else [""]
        yield from (f"{entry.pattern}{suffix}" for suffix in suffixes)


def populate_game(admin, play_next_turn, note=""):
    """Add a player, a turn, a second version, a draft and a trial to `admin.game`, and return the URLs of its pages."""
    game = admin.game
    add_ruler_with_token(game.realms.first(), f"ruler-{game.key}")
    play_next_turn(game)
    admin.post("rules/", {"diplomacy.attack.neutral.normal": "true"})
    admin.publish_rules(note)
    admin.post("rules/", {"diplomacy.attack.alliance.murderous": "false"})
    admin.post("rules/draft/try/", {"turns": "1"})
    paths = ["/admin/", "/admin/realms/game/", "/admin/realms/game/add/", "change/", "delete/", "rules/"]
    paths += ["rules/values/troop_types/", "rules/values/terrains.hills/", "rules/search/?q=notice", "rules/draft/"]
    paths += ["rules/trial/", "rules/versions/", "rules/versions/compare/?from=2&to=1", "export.json", "apply/"]
    for model_path, related_name in RELATED_NAMES_BY_MODEL_PATH.items():
        instance, game_filter = getattr(game, related_name).order_by("pk").first(), f"?game__id__exact={game.pk}"
        paths += [
            f"/admin/{model_path}/",
            f"/admin/{model_path}/{game_filter}",
            f"/admin/{model_path}/{game_filter}&q=a",
        ]
        paths += [f"/admin/{model_path}/{instance.pk}/change/"]
        if related_name not in ("battles", "events"):
            paths += [
                f"/admin/{model_path}/add/",
                f"/admin/{model_path}/add/{game_filter}",
                f"/admin/{model_path}/{instance.pk}/delete/",
            ]
    return [admin.build_url(path) for path in paths]


def test_pages_escape_markup_hide_the_secret_and_load_nothing_from_other_hosts(admin, create_test_game, play_next_turn):
    world_file = make_border_world() | {"name": MARKUP}
    for entry in (*world_file["realms"], *world_file["regions"], *world_file["units"]):
        entry |= {"name": MARKUP, "meta": {"note": f"</textarea>{MARKUP}"}}
    admin.game = create_test_game(world_file, "marked")
    secret, escaped_page_count = bytes(admin.game.secret), 0
    for path in [*populate_game(admin, play_next_turn, MARKUP), f"rules/search/?q={MARKUP}", f"rules/values/{MARKUP}/"]:
        response = admin.get(path)
        assert response.status_code == 200, path
        assert not any(
            text in response.text for text in (secret.hex(), base64.b64encode(secret).decode(), "<memory at")
        )
        assert not re.search(r"""(src|href|action)=["']?(https?:)?//""", response.text), path
        if "html" in response["Content-Type"]:
            assert "<xss" not in response.text.lower(), path
            escaped_page_count += "&lt;xss" in response.text
    assert escaped_page_count > 50


def test_no_list_can_be_filtered_by_the_secret(admin):
    for query in ("game/?secret__gt=a", "game/?secret__isnull=0", "unit/?game__secret__gt=a"):
        assert admin.get(f"/admin/realms/{query}").status_code == 400


def test_every_page_requires_a_permission(admin, create_staff, game, play_next_turn):
    paths = populate_game(admin, play_next_turn)[1:]
    paths += [admin.build_url(re.sub("<.*>", "units", route)) for route in iter_routes(game_urlpatterns)]
    anonymous_client, unprivileged_staff, last_event = Client(), create_staff("nobody", []), game.last_event
    for path in paths:
        for method in ("get", "post"):
            assert "/admin/login/" in getattr(anonymous_client, method)(path).url, path
        assert unprivileged_staff.client.get(path).status_code in (403, 405), path
        assert unprivileged_staff.client.post(path, {"post": "yes"}).status_code == 403, path
    assert admin.build_url("") not in unprivileged_staff.get("/admin/").text
    game.refresh_from_db()
    assert game.last_event == last_event


def test_view_permissions_allow_no_changes(admin, create_staff, game, play_next_turn):
    populate_game(admin, play_next_turn)
    viewer = create_staff("reader", ["view_game", "view_unit", "view_battle", "view_rulesetversion"])
    unit_url = f"/admin/realms/unit/{game.units.first().pk}/change/"
    report_url = f"/admin/battles/battle/{game.battles.first().pk}/change/"
    fields_by_path = {
        "rules/": {"diplomacy.attack.peace.normal": "true"},
        unit_url: {"men": "1"},
        report_url: {"unit": game.units.first().pk, "cap": "evasive"},
    }
    for path, fields in fields_by_path.items():
        assert (viewer.get(path).status_code, viewer.post(path, fields).status_code) == (200, 403)
    for path in ("run/", "export.json", "rules/versions/go-back/", "rules/draft/try/"):
        assert viewer.post(path, {"expect": 2, "from": 2, "to": 1}).status_code == 403
    rules_editor = create_staff("drafter", ["view_rulesetversion", "add_rulesetversion"])
    assert rules_editor.post("rules/draft/try/", {"open": "on"}).status_code == 403


def test_query_count_is_constant_and_option_count_is_bounded_in_a_large_world(admin, create_test_game, play_next_turn):
    def count_queries_per_page(world_file, key):
        admin.game, query_counts = create_test_game(world_file, key), []
        for path in populate_game(admin, play_next_turn):
            with CaptureQueriesContext(connection) as queries:
                assert admin.get(path).text.count("<option") < 150
            query_counts.append(len(queries))
        return query_counts

    realm_keys = [f"r{index}" for index in range(60)]
    units = [
        make_unit(realm_keys[(index + side) % 60], 50, region=f"g{index}") for index in range(200) for side in (0, 1)
    ]
    large_world = make_world_file(
        units, {f"{realm_keys[index - 1]} {realm_keys[index]}": "alliance" for index in range(60)}
    )
    large_world["routes"] = [{"from": f"g{index}", "to": f"g{index + 1}"} for index in range(199)]
    for unit in large_world["units"][::2]:
        unit["stance"] = "murderous"
    small_world_counts, large_world_counts = (
        count_queries_per_page(make_border_world(), "small"),
        count_queries_per_page(large_world, "large"),
    )
    assert small_world_counts == large_world_counts
    assert max(large_world_counts) <= 22
