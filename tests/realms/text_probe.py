"""Prints search results and key order, as JSON, from the database that the environment names.

It runs in a subprocess, because a Django process has one default database.
"""

import json
import os
import re
from urllib.parse import urlencode

import django
from django.urls import reverse

KEYS = ["b", "B", "a-c", "a_b", "ab", "Z", "é", "a10", "a9", "Я"]
NAMES = ["Garde Élite", "élite", "elite", "ДРУЖИНА", "ΟΔΟΣ", "100% [a*b?]", "a.b\\c ^_$", "x", "y", "z"]
SEARCH_TERMS = ["élite", "ÉLITE", "elite", "дружина", "οδος", "я", "%", "[a*b?]", "*", "?", ".", "\\", "^", "_", "$"]


def collect_results():
    from django.contrib.auth.models import User
    from django.test import Client

    from tests.support.api import create_master_client, create_player_client
    from tests.support.worlds import make_unit, make_world_file, parse_world_file
    from turns.actions.games import create_game
    from turns.tasks import start_turn

    units = [make_unit("a", key=key, name=name, region=key) for key, name in zip(KEYS, NAMES, strict=True)]
    enemies = [make_unit("enemy", region=key, key=f"0{index}") for index, key in enumerate(KEYS)]
    game = create_game("game", parse_world_file(make_world_file(units + enemies, {"a enemy": "war"})), 1)
    game_master, client = create_master_client(game), Client()
    client.force_login(User.objects.create_superuser("root"), "django.contrib.auth.backends.ModelBackend")
    for key in KEYS:
        create_player_client(game, "a", username=key)
    key_by_id = {str(pk): key for pk, key in game.units.values_list("pk", "key")}

    def list_api(path, field="key"):
        return [row[field] for row in game_master.get_all_results(f"games/game/{path}")]

    def search_admin(term):
        page = client.get("/admin/realms/unit/", {"q": term, "realm__id__exact": game.realms.get(key="a").pk}).text
        return [key_by_id[pk] for pk in dict.fromkeys(re.findall(r"/admin/realms/unit/(\d+)/change/", page))]

    def search_api(term):
        return list_api(f"units/?{urlencode({'search': term, 'realm': 'a', 'limit': 3})}")

    def search_suggestions(term):
        return list(client.get(reverse("admin:suggest", args=[game.pk, "units"]), {"q": term}).json())

    searches = {
        search.__name__: {term: search(term) for term in SEARCH_TERMS}
        for search in (search_api, search_admin, search_suggestions)
    }
    orders = {"units": search_api(""), "admin": search_admin(""), "regions": list_api("regions/?limit=3")}
    start_turn(game)
    orders |= {"battles": list_api("battles/?limit=3", "region"), "players": list_api("players/?limit=3", "username")}
    return {"searches": searches, "orders": orders}


if __name__ == "__main__":
    os.environ |= {"DJANGO_SETTINGS_MODULE": "config.settings", "REALMWAR_HOSTS": "testserver"}
    django.setup()

    print(json.dumps(collect_results()))
