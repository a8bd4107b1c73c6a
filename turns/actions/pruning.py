"""Deleting old history. History is never deleted automatically."""

from collections import Counter
from typing import Any

from django.db.models import Exists, Max, Min, OuterRef, QuerySet

from battles.models import Battle
from diplomacy.models import Treaty
from operations.models import Webhook
from realms.actions.locking import lock_game
from realms.models import Game
from turns.models import OrderSnapshot, Snapshot, Turn
from turns.queries.packed_rows import filter_game_rows
from turns.retention_policy import ORDER_MODEL_FILTERS, REPORT_MODEL_FILTERS

DELETE_BATCH_SIZE = 5000
"""The game's lock is released between batches, so that players are not blocked."""


def count_prunable_rows(game: Game, keep_turns: int) -> Counter[str]:
    """Return the number of rows that `prune_history` would delete, by the model's plural name."""
    return +Counter(
        {
            _get_model_label(rows): rows.count()
            for rows in _list_prunable_rows(game, game.resolved_turn - keep_turns + 1)
        }
    )


def prune_history(game: Game, keep_turns: int) -> Counter[str]:
    """Delete the history before the last `keep_turns` turns, and return the row counts by the model's plural name.

    An earlier turn keeps only its `Turn` row, which holds its digest.
    """
    first_kept_turn, deleted_counts = game.resolved_turn - keep_turns + 1, Counter[str]()
    for rows in _list_prunable_rows(game, first_kept_turn):
        while True:
            with lock_game(game.pk) as locked_game:
                # A concurrent rollback may have reopened these turns.
                if locked_game.resolved_turn + 1 < first_kept_turn:
                    return deleted_counts
                ids = list(rows.values_list("pk", flat=True)[:DELETE_BATCH_SIZE])
                rows.model._base_manager.filter(pk__in=ids).only("pk").delete()
            if not ids:
                break
            deleted_counts[_get_model_label(rows)] += len(ids)
    return deleted_counts


def _list_prunable_rows(game: Game, first_kept_turn: int) -> list[QuerySet[Any]]:
    """Snapshots come first, so that an interrupted prune leaves no turn that can be rolled back to only in part."""
    turns = filter_game_rows(Turn, game).filter(number__lt=first_kept_turn)
    prunable_rows = {
        model: filter_game_rows(model, game).exclude(build_condition(first_kept_turn))
        for model, build_condition in (ORDER_MODEL_FILTERS | REPORT_MODEL_FILTERS).items()
    }
    # The last treaty from one realm to another stays, so that the next one does not reuse a key.
    later_treaties = Treaty.objects.filter(
        realm=OuterRef("realm"), other=OuterRef("other"), number__gt=OuterRef("number")
    )
    prunable_rows[Treaty] = prunable_rows[Treaty].filter(Exists(later_treaties))
    return [
        Snapshot.objects.filter(turn__in=turns),
        OrderSnapshot.objects.filter(turn__in=turns),
        *prunable_rows.values(),
        filter_game_rows(Battle, game).filter(turn__lt=first_kept_turn),
        game.events.filter(number__lt=_find_first_kept_event(game, first_kept_turn)).order_by("number"),
        turns.exclude(undone_by=0),
        game.removed_realms.filter(turn__lte=first_kept_turn),
        game.rollbacks.filter(from_turn__lte=first_kept_turn),
    ]


def _find_first_kept_event(game: Game, turn: int) -> int:
    """Return the number of the first event to keep for `turn` and later turns.

    Events that a webhook has not received are kept. The first kept event is public, because players' cursors count from
    public events.
    """
    if Webhook.objects.filter(game=None).exclude(deliveries__game=game).exists():
        # The sweep has not yet created this game's delivery, which starts at the first event.
        return 0
    last_delivered_number = game.deliveries.aggregate(last=Min("last_event", default=game.last_event))["last"]
    first_needed_number = game.events.filter(turn__gte=turn).aggregate(first=Min("number", default=game.last_event))[
        "first"
    ]
    public_events = game.events.filter(
        public_number__isnull=False, number__lte=min(last_delivered_number + 1, first_needed_number)
    )
    return int(public_events.aggregate(last=Max("number", default=0))["last"])


def _get_model_label(rows: QuerySet[Any]) -> str:
    return str(rows.model._meta.verbose_name_plural)
