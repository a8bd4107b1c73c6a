"""The preconditions of a sync. The game must be locked."""

from realms.models import Game
from realmwar.core.errors import ConflictError, ValidationError, ValidationIssue, format_value
from realmwar.formats.world_files.schema import SyncConditions
from realmwar.formats.world_files.source import ExportSource, compute_pending_digest, compute_world_digest
from realmwar.turns.world import World


def check_sync_conditions(game: Game, world: World, conditions: SyncConditions) -> None:
    """`world` must be the game's whole current world if `conditions.source` is set."""
    if conditions.turn not in (None, game.open_turn):
        raise ConflictError(f"the open turn is {game.open_turn}, not {conditions.turn}", "wrong_turn")
    source = conditions.source
    if source and (message := _describe_staleness(game, world, source)):
        hint = "export again or, to overwrite the game with this file, remove its 'source' and 'pending'"
        raise ConflictError(f"{message}; {hint}", "stale_export")
    if conditions.pending and not (source and source.pending_digest == compute_pending_digest(conditions.pending)):
        message = "a sync cannot change pending orders; omit this list, or keep it and 'source' as they were exported"
        raise ValidationError([ValidationIssue(("pending",), message)])


def _describe_staleness(game: Game, world: World, source: ExportSource) -> str | None:
    if source.game != game.key:
        return f"the file was exported from the game {format_value(source.game)}, not {format_value(game.key)}"
    if source.turn != game.open_turn:
        return f"the file was exported in turn {source.turn}, and the open turn is {game.open_turn}"
    if source.world_digest != compute_world_digest(world):
        return "the world has changed since the file was exported"
    return None
