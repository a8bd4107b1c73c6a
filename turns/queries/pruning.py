"""Detects pruned turns. Storing a turn writes its snapshot, and pruning deletes that snapshot first."""

from django.db.models import Max, QuerySet

from realms.models import Game
from realmwar.core.errors import NotFoundError
from turns.models import Turn


class PrunedError(NotFoundError):
    """The requested history existed, and `realmwar prune` deleted it."""

    code = "pruned"


def filter_pruned_turns() -> QuerySet[Turn]:
    return Turn.objects.filter(state=Turn.State.DONE, snapshot__isnull=True)


def get_last_pruned_turn(game: Game) -> int:
    """Returns 0 if no turn of `game` was pruned."""
    return int(filter_pruned_turns().filter(game=game).aggregate(last=Max("number", default=0))["last"])


def require_unpruned_turn(game: Game, turn: int) -> None:
    if filter_pruned_turns().filter(game=game, number=turn).exists():
        raise PrunedError(f"turn {turn} of {game.key} has been pruned: its battles and reports were deleted")
