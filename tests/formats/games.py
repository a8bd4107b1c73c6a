"""Runs inside an installation: creates games that use every stored format, and reads their data back."""

from django.apps import apps
from django.conf import settings

from accounts.actions.users import add_player, create_token, get_or_create_user
from battles.actions import save_plan
from diplomacy import actions as diplomacy
from operations.actions.webhooks import add_webhook
from realms.actions.stances import cap_realm_stance, order_unit_stances
from realms.models import Event, Game
from realmwar.battles.plans.standing import ArmyPlan, parse_stored_plan
from realmwar.core.serialization import deserialize_value
from realmwar.diplomacy.relations import Relation
from realmwar.formats.documents import Document
from realmwar.formats.shipped import BORDER_WAR_PATH
from realmwar.formats.world_files.generator import generate_world_file
from realmwar.formats.world_files.reader import parse_world, read_world
from realmwar.state.units import Stance
from realmwar.turns.ruleset import apply_overrides
from realmwar.turns.world import World
from turns.actions import attempts
from turns.actions.editing import remove_entity
from turns.actions.games import create_game, publish_ruleset
from turns.actions.order_sheets import apply_order_sheets
from turns.actions.rollback import roll_back_game
from turns.actions.schedules import set_realm_readiness, update_schedule
from turns.actions.sealing import seal_turn
from turns.actions.sync import sync_world
from turns.queries.packed_rows import find_game_lookup, unpack_rows
from turns.queries.verification import load_turn_inputs
from turns.queries.world import load_game_world
from turns.tasks import start_turn
from turns.timetable import Timetable


def create_sample_games():
    _create_border_war_game()
    _create_campaign_game()


def _create_border_war_game():
    world = read_world(BORDER_WAR_PATH)
    game = create_game("war", world, seed=1)
    aldor, brenn = game.realms.order_by("pk")[:2]
    add_player(aldor, user := get_or_create_user("ann"), "")
    create_token(user)
    add_webhook("http://127.0.0.1:9/", game)
    update_schedule(game, timetable=Timetable(None, "0 20 * * *", "Europe/Berlin"), paused=True)
    order_unit_stances(aldor, {"a1": Stance.AGGRESSIVE}, "ann")
    save_plan(aldor, "stand", ArmyPlan(units=[{"key": "a1", "order": "hold"}]), "ann")
    diplomacy.offer_relation(aldor, brenn, Relation.PEACE, "ann")
    cap_realm_stance(brenn, Stance.AGGRESSIVE, "umpire", as_master=True)
    sync_world(game, {"realms": [{"key": "gone"}]}, "umpire")
    add_player(removed_realm := game.realms.get(key="gone"), get_or_create_user("gus"))
    diplomacy.offer_relation(removed_realm, aldor, Relation.PEACE, "gus")
    start_turn(game)
    remove_entity(game, "realms", {"key": "gone"}, "umpire")
    start_turn(game)
    roll_back_game(game, 2, reason="to store a rollback")
    publish_ruleset(game, apply_overrides(world.rules, {"morale": {"quiet_gain": 2}}), "admin")
    start_turn(game)
    _resolve_first_batch_only(game)
    order_unit_stances(aldor, {"a2": Stance.DEFENSIVE}, "ann")
    set_realm_readiness(aldor, True)


def _create_campaign_game():
    game = create_game("campaign", parse_world(Document(generate_world_file(3, 9, 24, 1, 1))), seed=1)
    realm = game.realms.get(computer=False)
    recruit_order = {"region": realm.regions.first().key, "type": "archers", "men": 100_000}
    spy_order = {"region": game.regions.exclude(owner=realm).first().key}
    sheet = {
        "realm": realm.key,
        "recruit": [recruit_order],
        "spy": [spy_order],
        "stances": {realm.units.first().key: "defensive"},
    }
    apply_order_sheets(game, [Document(sheet)], "ann")
    for _ in range(3):
        start_turn(game)


def _resolve_first_batch_only(game):
    settings.FAN_OUT_UNITS, settings.BATCH_UNITS = 1, 10
    turn = seal_turn(game)
    attempts.resolve_stored_batch(turn.pk, attempts.resolve_sealed_turn(turn.pk)[0])


def collect_facts():
    """Return stored values that every later release must read identically. Texts and newer fields are omitted."""
    row_counts = {
        model._meta.label: model._base_manager.count() for model in apps.get_models() if find_game_lookup(model)
    }
    row_counts["realms.Event"] = Event.objects.exclude(kind="restored").count()
    return {
        "rows": {label: count for label, count in row_counts.items() if count},
        "games": {game.key: _collect_game_facts(game) for game in Game.objects.all()},
    }


def _collect_game_facts(game):
    resolved_turns = game.turns.filter(state="done").order_by("number")
    return {
        "units": _summarize_units(load_game_world(game).world),
        "rules": [
            load_game_world(game, version).world.rules.morale.quiet_gain for version in game.rulesets.order_by("pk")
        ],
        "turns": [
            [turn.ruleset.number, turn.digest, _summarize_units(load_turn_inputs(turn).world)]
            for turn in resolved_turns
        ],
        "battles": {str(battle): _summarize_battle(battle.load_report()) for battle in game.battles.all()},
        "plans": [len(parse_stored_plan(text).units) for text in load_game_world(game).world.plans.text],
        "reports": [
            [len(report.load_data().build_realm_report(realm.key)) > 0 for realm in game.realms.all()]
            for report in game.turn_reports.all()
        ],
        "undone": [
            [
                _summarize_units(deserialize_value(World, bytes(rollback.world))),
                sum(map(len, unpack_rows(game, bytes(rollback.rows)).values())),
            ]
            for rollback in game.rollbacks.all()
        ],
    }


def _summarize_units(world):
    units = world.units
    return " ".join(
        f"{key}:{men}:{stance}" for key, men, stance in zip(units.key, units.men, units.stance, strict=True)
    )


def _summarize_battle(report):
    document = report.build_document()
    return [
        document["winner"],
        [side["lost"] for side in document["sides"].values()],
        len(document["timeline"]),
        bool(report.build_replay()),
    ]


def continue_games():
    """Resolve each game's next turn, roll back to turn 1 and resolve it. Return the distinct last turn numbers."""
    for game in Game.objects.all():
        start_turn(game)
        roll_back_game(game, 1)
        start_turn(game)
    return sorted(set(Game.objects.values_list("resolved_turn", flat=True)))
