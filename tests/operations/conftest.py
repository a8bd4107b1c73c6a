"""Fixtures for schedule tests: a fake clock and a game of two realms at war."""

from datetime import UTC, datetime, timedelta

import pytest
from django.utils import timezone

from tests.support.worlds import make_unit, make_world_file
from turns import tasks


class FakeClock:
    def __init__(self, capture_on_commit):
        self.now, self.capture_on_commit = datetime(2031, 1, 6, 12, tzinfo=UTC), capture_on_commit

    def advance_and_sweep(self, **duration):
        """Advance by `timedelta(**duration)`, then run the sweep task and the tasks that it queues."""
        self.now += timedelta(**duration)
        with self.capture_on_commit(execute=True):
            tasks.sweep_turns_task()


@pytest.fixture
def clock(db, monkeypatch, django_capture_on_commit_callbacks):
    """Makes `timezone.now()` return `clock.now`, which each call advances by one microsecond."""
    clock = FakeClock(django_capture_on_commit_callbacks)

    class FakeDatetime(datetime):
        @classmethod
        def now(cls, tz=None):
            clock.now += timedelta(microseconds=1)
            return clock.now

    monkeypatch.setattr(timezone, "datetime", FakeDatetime)
    return clock


@pytest.fixture
def duel_world_file():
    return make_world_file([make_unit("a", 3000), make_unit("b", 2000, "defensive")], {"a b": "war"})


@pytest.fixture
def game(clock, create_test_game, duel_world_file):
    return create_test_game(duel_world_file)
