"""The `realmwar` command with faults injected by monkeypatching, so that the product needs no switch for them.

The first process to reach a phase that has a file in CHAOS_TRIGGER_DIRECTORY deletes the file and is killed.
CHAOS_JITTER duplicates tasks and widens race windows. CHAOS_WITHOUT names a safeguard to disable.
"""

import contextlib
import importlib
import inspect
import os
import random
import signal
import time
from functools import wraps
from pathlib import Path

PHASES = {
    "sealing": ("turns.actions.sealing", "schedule_next_deadline"),
    "sealed": ("turns.tasks", "enqueue_task"),
    "load": ("turns.actions.attempts", "load_turn_orders"),
    "resolve": ("turns.actions.attempts", "prepare_battles"),
    "fight": ("turns.actions.attempts", "resolve_region_batch"),
    "gather": ("turns.actions.attempts", "complete_turn"),
    "store": ("turns.actions.storing", "record_events"),
    "stored": ("turns.actions.attempts", "adjust_deadline_after_turn"),
}
"""By phase, the function whose call triggers the fault. `sealing` and `store` are inside their transactions."""


def inject_before_call(module_name, name, hazard):
    module = importlib.import_module(module_name)
    function = getattr(module, name)

    @wraps(function)
    def call_after_hazard(*arguments, **options):
        hazard()
        return function(*arguments, **options)

    setattr(module, name, call_after_hazard)


def make_kill_hook(path):
    def kill_if_armed():
        for suffix, kill in ((".process", os.kill), (".group", os.killpg)):
            with contextlib.suppress(FileNotFoundError):
                path.with_suffix(suffix).unlink()
                kill(os.getpid() if kill is os.kill else 0, signal.SIGKILL)

    return kill_if_armed


def make_blocking_hook(directory):
    """Return a hook that blocks while `directory` has a file `gate`, and creates `PID.waiting` when it does."""

    def wait_while_blocked():
        while (directory / "gate").exists():
            (directory / f"{os.getpid()}.waiting").touch()
            time.sleep(0.05)

    return wait_while_blocked


def inject_jitter():
    from common import task_dispatch

    send_task, sent_tasks = task_dispatch._send_to_broker, []

    def send_with_duplicates(*task):
        send_task(*task)
        sent_tasks.append(task)
        if random.random() < 0.5:
            send_task(*task)
        if random.random() < 0.2:
            send_task(*random.choice(sent_tasks[-20:]))

    task_dispatch._send_to_broker = send_with_duplicates
    inject_before_call("turns.actions.attempts", "store_turn", lambda: time.sleep(random.uniform(0, 0.1)))
    inject_before_call("realms.actions.stances", "update_rows", lambda: time.sleep(random.choice([0, 0, 0, 0.3])))


def disable_store_condition():
    from turns.actions import attempts, storing

    source, condition = inspect.getsource(storing.store_turn), ".filter(state=Turn.State.SEALED).update("
    assert condition in source
    exec(source.replace(condition, ".update("), vars(storing))
    attempts.store_turn = storing.store_turn


def disable_order_lock():
    """Events still take the lock. Otherwise their numbers would collide and mask the lost order."""
    from django.db import transaction

    from realms.actions import stances
    from realms.actions.locking import require_open_turn
    from realms.models import Game

    lock_game, record_events = stances.lock_game, stances.record_events

    @contextlib.contextmanager
    def read_game_without_lock(game_id, expected_turn=None):
        with transaction.atomic():
            game = Game.objects.get(pk=game_id)
            require_open_turn(game, expected_turn)
            yield game

    def record_events_under_lock(game, *arguments, **options):
        with lock_game(game.pk) as locked_game:
            record_events(locked_game, *arguments, **options)

    stances.lock_game, stances.record_events = read_game_without_lock, record_events_under_lock


SAFEGUARDS = {"store-condition": disable_store_condition, "order-lock": disable_order_lock}

if __name__ == "__main__":
    from config.cli import main
    from config.startup import start_django

    start_django(migrate=False)
    if safeguard := os.environ.get("CHAOS_WITHOUT"):
        SAFEGUARDS[safeguard]()
    if os.environ.get("CHAOS_JITTER"):
        inject_jitter()
    if trigger_directory := os.environ.get("CHAOS_TRIGGER_DIRECTORY"):
        for phase, patch_target in PHASES.items():
            inject_before_call(*patch_target, make_kill_hook(Path(trigger_directory) / phase))
        inject_before_call("turns.tasks", "filter_due_schedules", make_blocking_hook(Path(trigger_directory)))
    main()
