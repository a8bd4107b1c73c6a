"""The world and the URLs that the admin's tests share."""

from realmwar.formats.world_files.writer import build_world_file
from tests.support.worlds import make_unit, make_world_file
from turns.queries.world import load_game_world


def make_border_world():
    """Return a world file in which realm a is allied with c and at war with b.

    In region ford, c supports a against b. In keep, a murderous unit of c attacks a. In wood, b and c do not fight.
    """
    units = [
        make_unit("a", 400),
        make_unit("b", 300),
        make_unit("c", 200),
        make_unit("a", 200, region="keep"),
        make_unit("c", 150, "murderous", region="keep", name="Red Company"),
        make_unit("c", 250, region="keep"),
        make_unit("b", 100, region="wood"),
        make_unit("c", 120, region="wood"),
    ]
    return make_world_file(units, {"a b": "war", "a c": "alliance"}, routes=[{"from": "ford", "to": "keep"}])


def dump_world(game):
    return build_world_file(load_game_world(game).world)


def build_object_url(instance, action="change"):
    return f"/admin/{instance._meta.app_label}/{instance._meta.model_name}/{instance.pk}/{action}/"


def build_add_url(model_path, game):
    """Return the URL that adds a row of `model_path`, such as "realms/unit", to `game`."""
    return f"/admin/{model_path}/add/?game__id__exact={game.pk}"


def get_form_data(form):
    """Return the POST data that a browser would send for the rendered `SchemaForm`, with nothing edited."""
    return {field.html_name: field.value() for field in form} | {
        field.html_initial_name: form.data.get(field.html_initial_name, field.value()) for field in form
    }
