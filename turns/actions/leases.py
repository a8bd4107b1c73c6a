"""The lease of a sealed turn. It decides when the turn is queued again or stopped, never which attempt stores it."""

import logging
from datetime import datetime

from django.db.models import F, QuerySet
from django.db.models.functions import Greatest, Least

from common.leases import LeaseOutcome, claim_lease, expire_lease, filter_expired_leases, renew_lease
from realms.actions.events import PendingEvent, record_events
from realms.actions.locking import lock_game
from realms.models import Event
from realmwar.rules_version import get_engine_version
from turns.models import Turn

MAX_ERROR_LENGTH = 2000

logger = logging.getLogger(__name__)


def filter_sealed_turn(turn_id: int) -> QuerySet[Turn]:
    return Turn.objects.filter(pk=turn_id, state=Turn.State.SEALED)


def filter_expired_turns(cutoff: datetime) -> QuerySet[Turn]:
    return filter_expired_leases(Turn.objects.filter(state=Turn.State.SEALED, stopped=False), cutoff)


def record_attempt(turn: Turn) -> None:
    claim_lease(turn, filter_sealed_turn(turn.pk), engine=get_engine_version())


def record_progress(turn_id: int) -> bool:
    """Renew the lease after a batch, and discount the attempts that never ended. Return whether the turn is sealed."""
    return renew_lease(filter_sealed_turn(turn_id), attempts=Greatest(F("failures"), 1))


def record_failure(turn_id: int, message: str) -> None:
    """Count at most one failure per attempt, even if several of its batches fail."""
    filter_sealed_turn(turn_id).update(
        failures=Least(F("failures") + 1, F("attempts")), error=message[:MAX_ERROR_LENGTH]
    )


def expire_turn_lease(turn: Turn, cutoff: datetime) -> bool:
    """Return whether the lease of `turn` expired by `cutoff` and the turn must be queued again.

    A turn with no attempts left is stopped instead, with a `turn_stopped` event for game masters.
    """
    with lock_game(turn.game_id) as game:
        expired_turns = filter_expired_turns(cutoff)
        if (current_turn := expired_turns.filter(pk=turn.pk).first()) is None:
            return False
        error = (
            current_turn.error or f"{current_turn.attempts} attempts began and none ended; did they run out of memory?"
        )
        outcome = expire_lease(current_turn, expired_turns, cutoff, abandon_changes={"stopped": True, "error": error})
        if outcome == LeaseOutcome.REQUEUE:
            logger.warning("Queueing %s again: its lease has expired", turn)
        elif outcome == LeaseOutcome.ABANDONED:
            event = PendingEvent("turn_stopped", {"error": error}, Event.MASTERS_AUDIENCE)
            record_events(game, [event], turn=turn.number)
            logger.error("Stopped trying %s: %s", turn, error)
        return outcome == LeaseOutcome.REQUEUE


def reset_attempts(turn: Turn) -> None:
    """Clear the attempts and failures of a sealed turn, for a manual retry. The fields of `turn` are updated."""
    renew_lease(filter_sealed_turn(turn.pk), stopped=False, attempts=0, failures=0, error="")
    turn.refresh_from_db()
