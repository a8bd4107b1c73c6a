import pytest

from common.bulk import insert_rows, read_columns, read_columns_where, update_rows
from realms.models import Realm, Unit
from tests.support.worlds import make_unit, make_world_file


def test_columns_are_read_by_queryset_or_by_value_even_when_there_are_no_rows(create_test_game):
    game = create_test_game(make_world_file([make_unit("a", 7, attack=3), make_unit("a", 9)]))
    expected = [[7, 9], [{"attack": 3}, None]]
    assert list(map(list, read_columns_where(Unit, ["men", "overrides"], game=game.pk))) == expected
    assert list(map(list, read_columns(game.units.order_by("pk"), ["men", "overrides"]))) == expected
    assert read_columns(game.units.filter(key__in=[]), ["men"]) == read_columns_where(Unit, ["men"], game=0) == [()]


def test_a_bulk_update_stores_special_characters_literally(create_test_game):
    game = create_test_game(make_world_file([make_unit("a"), make_unit("a"), make_unit("a")]))
    ids, names = list(game.units.order_by("pk").values_list("pk", flat=True)), ["NULL", '{"a",b} \\', "'); --%s"]
    update_rows(Unit, ids, {"name": names, "leader_skill": [0.1, 1e-7, 10]})
    stored_values = game.units.order_by("pk").values_list("name", "leader_skill")
    assert list(stored_values) == list(zip(names, [0.1, 1e-7, 10], strict=True))


@pytest.mark.parametrize("row_count", [1, 249, 250, 251, 1000, 1001])
def test_inserts_and_updates_keep_all_rows_in_order_across_batch_boundaries(create_test_game, row_count):
    game = create_test_game(make_world_file([]))
    game.realms.all().delete()
    columns = {
        "key": [f"r{-index}" for index in range(row_count)],
        "treasury": [index or None for index in range(row_count)],
    }
    insert_rows(Realm, columns, game=game.pk, name="100%s", meta="", stance_cap=1)
    stored_values = read_columns_where(Realm, ["key", "treasury", "name"], game=game.pk)
    assert list(map(list, stored_values)) == [*columns.values(), ["100%s"] * row_count]

    ids = read_columns_where(Realm, ["id"], game=game.pk)[0]
    update_rows(Realm, ids[:0:-1], {"treasury": columns["treasury"][:-1]})
    assert list(read_columns_where(Realm, ["treasury"], game=game.pk)[0]) == [None, *columns["treasury"][-2::-1]]
