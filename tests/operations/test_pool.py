import os
from types import SimpleNamespace

from celery.bin.worker import WORKERS_POOL
from kombu.asynchronous import Hub

from config.celery import app


def test_a_reconnecting_worker_skips_an_exited_child_and_tracks_a_running_one():
    click_context = SimpleNamespace(obj=SimpleNamespace(app=app), token_normalize_func=None)
    pool_class = WORKERS_POOL.convert("prefork", None, click_context).Pool
    pool, hub, pipe = pool_class.__new__(pool_class), Hub(), os.pipe()
    exited_child, running_child = (SimpleNamespace(_popen=SimpleNamespace(sentinel=pipe[0])) for _ in range(2))
    pool._track_child_process(exited_child, hub)
    pool._untrack_child_process(exited_child, hub)
    for child in (exited_child, running_child):
        pool._track_child_process(child, hub)
    assert list(hub.readers) == [running_child._sentinel_poll]
    pool._untrack_child_process(running_child, hub)
    hub.close()
    for descriptor in pipe:
        os.close(descriptor)
