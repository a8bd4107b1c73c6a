"""Celery tasks, and the functions that queue them after an action.

A task takes ids, waits for no other task, and is idempotent.
"""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from uuid import UUID

from celery import shared_task
from django.contrib.auth.models import User
from django.db import InterfaceError, OperationalError
from django.utils import timezone

from common.models import Job
from common.task_dispatch import enqueue_task
from realms.models import Game, Realm
from turns.actions import attempts, leases, simulations
from turns.actions.schedules import set_realm_readiness
from turns.actions.sealing import seal_or_retry_turn, seal_turn_if_due
from turns.models import Turn
from turns.queries.schedules import filter_due_schedules

logger = logging.getLogger(__name__)


def start_turn(game: Game, expected_turn: int | None = None, actor: str = "") -> Turn:
    """Call `seal_or_retry_turn`, and queue the turn unless it is done. Return the turn as it was when queued."""
    turn = seal_or_retry_turn(game, expected_turn, actor)
    if turn.state == Turn.State.SEALED:
        enqueue_task(resolve_turn_task, turn.pk, is_recoverable=True)
    return turn


def requeue_expired_turn(turn: Turn, cutoff: datetime) -> None:
    """Queue `turn` again if its lease expired by `cutoff` and it has attempts left."""
    if leases.expire_turn_lease(turn, cutoff):
        enqueue_task(resolve_turn_task, turn.pk, is_recoverable=True)


def submit_readiness(realm: Realm, ready: bool, actor: str = "", *, expected_turn: int | None = None) -> int:
    """Call `set_realm_readiness`, and start the turn without waiting for the sweep if it is now due."""
    turn_number = set_realm_readiness(realm, ready, actor, expected_turn=expected_turn)
    if filter_due_schedules().filter(game=realm.game_id).exists():
        _start_turn_if_due(realm.game_id)
    return turn_number


def start_simulation_job(user: User, spec: simulations.SimulationSpec) -> Job:
    job = simulations.create_simulation_job(user, spec)
    enqueue_task(run_simulation_task, str(job.key), is_recoverable=True)
    return job


def requeue_expired_job(job: Job) -> None:
    """Queue `job` again if its lease has expired and it has attempts left. Call it whenever a client polls `job`."""
    if simulations.expire_job_lease(job):
        enqueue_task(run_simulation_task, str(job.key), is_recoverable=True)


@shared_task
def resolve_turn_task(turn_id: int) -> None:
    missing_batches = attempts.resolve_sealed_turn(turn_id)
    for batch_number in missing_batches or ():
        enqueue_task(resolve_batch_task, turn_id, batch_number, is_recoverable=True)
    if missing_batches == []:
        enqueue_task(finalize_turn_task, turn_id, is_recoverable=True)


@shared_task
def resolve_batch_task(turn_id: int, batch_number: int) -> None:
    if attempts.resolve_stored_batch(turn_id, batch_number):
        enqueue_task(finalize_turn_task, turn_id, is_recoverable=True)


@shared_task
def finalize_turn_task(turn_id: int) -> None:
    attempts.finalize_turn(turn_id)


@shared_task
def sweep_turns_task() -> None:
    """Start the turns that are due, and queue the recovery of expired leases. It reads only the database."""
    for game_id, game_key in filter_due_schedules().order_by("deadline").values_list("game", "game__key"):
        with _isolate_errors(game_key):
            _start_turn_if_due(game_id)
    if leases.filter_expired_turns(now := timezone.now()).exists():
        enqueue_task(recover_turns_task, now.isoformat(), is_recoverable=True)


@shared_task
def recover_turns_task(queued_at: str) -> None:
    """Queue again the turns whose lease had expired at `queued_at`, an ISO time, and has not been renewed since.

    The queue is FIFO, so a turn that was only waiting in it has renewed its lease before this task runs.
    """
    cutoff = datetime.fromisoformat(queued_at)
    for turn in leases.filter_expired_turns(cutoff).select_related("game"):
        with _isolate_errors(turn):
            requeue_expired_turn(turn, cutoff)


@shared_task
def run_simulation_task(key: str) -> None:
    simulations.run_simulation_job(UUID(key))


def _start_turn_if_due(game_id: int) -> None:
    if turn := seal_turn_if_due(game_id):
        enqueue_task(resolve_turn_task, turn.pk, is_recoverable=True)


@contextmanager
def _isolate_errors(log_subject: object) -> Iterator[None]:
    """Log and suppress one game's exception. A database connection error affects every game, so it propagates."""
    try:
        yield
    except (InterfaceError, OperationalError):
        raise
    except Exception:
        logger.exception("The sweep failed at %s", log_subject)
