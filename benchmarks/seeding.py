"""Fills a database for a benchmark, through the actions that the API calls. It runs in `realmwar shell`."""

import json
import statistics
import time

from django.utils import timezone

from benchmarks.worlds import make_war_world
from diplomacy.actions import offer_relation
from realms.actions.stances import order_unit_stances
from realms.models import Game
from realmwar.diplomacy.relations import Relation
from realmwar.formats.documents import Document
from realmwar.formats.world_files.reader import parse_world
from realmwar.state.units import Stance
from turns.actions.games import create_game
from turns.actions.schedules import update_schedule
from turns.management.turn_runner import run_turn_and_wait
from turns.models import Schedule
from turns.timetable import Timetable


def create_due_games(count):
    world = parse_world(Document(make_war_world(battles=2, realms=4)))
    for index in range(count):
        update_schedule(create_game(f"game-{index}", world, index), timetable=Timetable(every_seconds=86_400))
    Schedule.objects.update(deadline=timezone.now())


def play_turns(key, turns):
    """In each turn, one realm changes all its stances and offers peace. Prints the median seconds of the last ten."""
    game, seconds = Game.objects.get(key=key), []
    realm, other = game.realms.order_by("key")[:2]
    units = list(realm.units.values_list("key", flat=True))
    for index in range(turns):
        order_unit_stances(realm, dict.fromkeys(units, (Stance.AGGRESSIVE, Stance.NORMAL)[index % 2]), "ruler")
        offer_relation(realm, other, Relation.PEACE, "ruler")
        start = time.perf_counter()
        assert run_turn_and_wait(game).battles == len(units)
        seconds.append(time.perf_counter() - start)
        game.refresh_from_db()
    print(json.dumps(statistics.median(seconds[-10:])))
