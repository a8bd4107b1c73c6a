import threading
import time

import pytest
from django.db import connection
from filelock import FileLock

from common import sqlite_write_lock
from realms.actions.locking import lock_game
from realms.models import Game

pytestmark = pytest.mark.django_db(transaction=True)


def test_back_to_back_transactions_do_not_starve_another_writer():
    game, lock_acquired, writes_finished, remaining_transactions = (
        Game.objects.create(key="game"),
        threading.Event(),
        threading.Event(),
        [*range(200)],
    )

    def write_continuously():
        while remaining_transactions and not writes_finished.is_set():
            with lock_game(game.pk):
                remaining_transactions.pop()
                lock_acquired.set()
                time.sleep(0.02)
        connection.close()

    (thread := threading.Thread(target=write_continuously)).start()
    for turn in range(2, 8):
        lock_acquired.clear()
        if lock_acquired.wait(5):
            Game.objects.update(open_turn=turn)
    writes_finished.set()
    thread.join()
    assert remaining_transactions


def test_a_writer_proceeds_after_the_file_lock_times_out(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)  # On PostgreSQL, NAME is not a path, so the lock file is created here.
    monkeypatch.setattr(sqlite_write_lock, "LOCK_TIMEOUT_SECONDS", 0.01)
    with FileLock(f"{connection.settings_dict['NAME']}.turnstile"):
        Game.objects.create(key="game")
    assert Game.objects.exists()
