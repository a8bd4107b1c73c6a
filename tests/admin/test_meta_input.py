"""The admin's edit form preserves `meta` and rejects ambiguous integers."""

import html
import json

from tests.support.worlds import make_unit, make_world_file


def test_meta_with_a_lone_surrogate_is_shown_and_saved(create_test_game, admin):
    meta = {"text": "ж\ud800"}
    stored_unit = create_test_game(make_world_file([make_unit("a", 400, meta=meta)]), key="other").units.get()
    path, meta_json = f"/admin/realms/unit/{stored_unit.pk}/change/", r'{"text": "ж\ud800"}'
    assert meta_json in html.unescape(admin.get(path).text)
    assert "Saved" in admin.post(path, {"men": "77", "meta": meta_json}).text
    stored_unit.refresh_from_db()
    assert (stored_unit.men, json.loads(stored_unit.meta)) == (77, meta)


def test_ambiguous_integer_is_rejected(game, admin):
    stored_unit = game.units.get(key="a1")
    assert "could be 2 or 2000" in admin.post(f"/admin/realms/unit/{stored_unit.pk}/change/", {"men": "2.000"}).text
    stored_unit.refresh_from_db()
    assert stored_unit.men == 400
