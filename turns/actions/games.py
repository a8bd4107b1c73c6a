"""Creating and deleting games, and publishing their rulesets."""

import secrets
from collections.abc import Collection
from typing import Any

from django.contrib.auth.models import User
from django.db import IntegrityError, transaction
from django.db.models import QuerySet

from accounts.actions.users import add_game_master
from campaign.models import Levy
from common.bulk import delete_rows, read_columns
from realms.actions.events import PendingEvent, record_events
from realms.actions.locking import lock_game
from realms.models import Game, RulesetVersion, Unit
from realms.queries.games import get_latest_ruleset_version
from realmwar.core.errors import ConflictError, ValidationError, ValidationIssue, format_value
from realmwar.core.rng import derive_secret
from realmwar.core.schema import validate_key, validate_name
from realmwar.turns.ruleset import Ruleset
from realmwar.turns.world import World
from turns.actions.pruning import prune_history
from turns.actions.world_writer import insert_pending_orders, write_world
from turns.queries.world import load_game_world, load_latest_ruleset


def create_game(
    key: str, world: World, seed: int | None = None, actor: str = "", *, master: User | None = None
) -> Game:
    """Store `world` as a new game, with `master` as its game master. Without `seed`, the game's secret is random."""
    secret = secrets.token_bytes(32) if seed is None else derive_secret(seed)
    with transaction.atomic():
        try:
            game = Game.objects.create(key=validate_key(key), name=world.name, secret=secret)
        except IntegrityError:
            raise ConflictError(f"there is already a game {format_value(key)}", "game_exists") from None
        version = game.rulesets.create(number=1, text=world.rules.model_dump_json(), first_turn=1, author=actor)
        ids = write_world(game, load_game_world(game, version), world)
        if world.pending:
            insert_pending_orders(game, world.pending, ids)
        record_events(game, [PendingEvent("game_created", {})], actor=actor)
        if master:
            add_game_master(master, game)
    return game


def delete_game(game: Game) -> None:
    """Delete `game`, even while a turn is sealed. An attempt at that turn then stores nothing."""
    # History is deleted first, in batches: on SQLite, one long transaction would block every other game.
    prune_history(game, keep_turns=0)
    with lock_game(game.pk) as game:
        delete_rows(Unit, read_columns(game.units.all(), ["id"])[0])
        game.delete()


def publish_ruleset(
    game: Game, rules: Ruleset, actor: str, note: str = "", base_version: int | None = None
) -> RulesetVersion:
    """Store `rules` as a new version, which applies from the next turn to be sealed.

    Raise `ConflictError` if `base_version` is set and is not the latest version.
    """
    with lock_game(game.pk) as game:
        latest_version = get_latest_ruleset_version(game)
        if base_version not in (None, latest_version.number):
            raise ConflictError(
                f"version {latest_version.number} has been published since version {base_version}", "stale_ruleset"
            )
        validate_ruleset_references(game, rules)
        if game.is_sealed and load_latest_ruleset(game).troop_types.keys() - rules.troop_types.keys():
            # The sealed turn uses the old ruleset, and may still recruit that troop type.
            raise ConflictError(f"a troop type cannot go while turn {game.open_turn - 1} is resolved", "turn_sealed")
        version = game.rulesets.create(
            number=latest_version.number + 1,
            text=rules.model_dump_json(),
            first_turn=game.open_turn,
            author=actor,
            note=validate_name(note),
        )
        record_events(game, [PendingEvent("ruleset_published", {"version": version.number})], actor=actor)
        return version


def validate_ruleset_references(game: Game, rules: Ruleset) -> None:
    """Raise `ValidationError` unless `rules` defines every troop type, terrain and profile that `game` uses."""
    references: list[tuple[str, QuerySet[Any], str, Collection[str]]] = [
        ("troop_types", game.units.all(), "type", rules.troop_types),
        ("troop_types", Levy.objects.filter(game=game), "type", rules.troop_types),
        ("terrains", game.regions.all(), "terrain", rules.terrains),
        ("campaign.profiles", game.realms.exclude(profile=""), "profile", rules.campaign.profiles),
    ]
    issues = [
        ValidationIssue(("rules", *section.split("."), name), "is in use in this game, so the rules must keep it")
        for section, rows, field, defined_names in references
        for name in rows.exclude(**{f"{field}__in": defined_names}).values_list(field, flat=True).distinct()
    ]
    if issues:
        raise ValidationError(list(dict.fromkeys(issues)))
