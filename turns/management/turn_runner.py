"""Runs a turn from the command line: queues its task, and polls the database until the turn is stored."""

import sys
import time
from typing import NoReturn

from django.conf import settings
from django.utils import timezone

from common.task_dispatch import probe_redis, run_tasks_in_process
from realms.models import Game
from turns.actions.attempts import TurnFailedError
from turns.models import Turn
from turns.tasks import requeue_expired_turn, start_turn

POLL_INTERVAL_SECONDS = 0.02
HINT_DELAY_SECONDS = 5
WORKER_TIMEOUT_SECONDS = 120
_IN_PROCESS_HINT = "Or add --here to `realmwar turn`, to resolve it in this process."


def run_turn_and_wait(
    game: Game,
    expected_turn: int | None = None,
    *,
    in_process: bool = False,
    timeout_seconds: int = WORKER_TIMEOUT_SECONDS,
) -> Turn | None:
    """Resolve the next turn of `game` and return it, or return None if `expected_turn` is already resolved.

    With `in_process`, bypass Redis and the workers. Raise SystemExit if Redis is unreachable, the turn fails, or no
    worker starts it within `timeout_seconds`.
    """
    if settings.REDIS_URL and not in_process and (redis_error := probe_redis()) is not None:
        _abort_command(
            f"Redis cannot be reached, so no turn was started: {redis_error}\nCheck REDIS_URL. {_IN_PROCESS_HINT}"
        )
    try:
        with run_tasks_in_process(in_process):
            turn = start_turn(game, expected_turn)
            return None if turn.state == Turn.State.DONE else _wait_until_stored(turn, timeout_seconds)
    except TurnFailedError as error:
        _abort_command(f"the turn failed and stays sealed; nothing was stored. {error}")


def _wait_until_stored(queued_turn: Turn, timeout_seconds: int) -> Turn:
    attempt_count, idle_since = queued_turn.attempts, time.monotonic()
    is_running = is_hint_printed = False
    while (turn := _reload_turn(queued_turn)).state == Turn.State.SEALED:
        if turn.failures > queued_turn.failures or turn.stopped:
            raise TurnFailedError(f"{queued_turn}: {turn.error}")
        if turn.attempts != attempt_count:
            attempt_count, idle_since, is_running = turn.attempts, time.monotonic(), True
        # The task or its worker may have been lost, and no beat process may be running to requeue it.
        if turn.lease_until < timezone.now():
            requeue_expired_turn(turn, timezone.now())
            idle_since, is_running = time.monotonic() if is_running else idle_since, False
        idle_seconds = 0 if is_running else time.monotonic() - idle_since
        if idle_seconds > timeout_seconds:
            _abort_command(
                f"no worker has taken {queued_turn}. It stays sealed, and runs when one starts. {_IN_PROCESS_HINT}"
            )
        if not is_hint_printed and (is_hint_printed := idle_seconds > HINT_DELAY_SECONDS):
            print(f"Waiting for a worker to take {queued_turn}. Is `realmwar worker` running?", file=sys.stderr)
        time.sleep(POLL_INTERVAL_SECONDS)
    return turn


def _reload_turn(queued_turn: Turn) -> Turn:
    return Turn.objects.filter(pk=queued_turn.pk).first() or _abort_command(
        f"{queued_turn} was rolled back, or its game deleted"
    )


def _abort_command(message: str) -> NoReturn:
    raise SystemExit(f"realmwar: {message}")
