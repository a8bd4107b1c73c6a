"""Recovery of lost simulations and trials. `test_recovery.py` covers turns, which use the same leases."""

from datetime import timedelta

import pytest
from django.contrib.auth.models import User
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.utils import timezone

from common.models import Job
from rulesets.actions import trials
from rulesets.changes import serialize_changes
from rulesets.models import Trial
from rulesets.tasks import requeue_expired_trial
from tests.support.worlds import parse_world_file
from turns.actions import simulations
from turns.tasks import requeue_expired_job


class WorkerKilled(BaseException):
    """Ends an attempt without recording a failure."""


def kill_worker(*arguments):
    raise WorkerKilled


@pytest.fixture
def poll_after(clock, django_capture_on_commit_callbacks):
    """A function that advances the clock, polls a job, and runs the tasks that polling queued."""

    def poll_job(job, **duration):
        clock.now += timedelta(**duration)
        job.refresh_from_db()
        with django_capture_on_commit_callbacks(execute=True):
            (requeue_expired_trial if isinstance(job, Trial) else requeue_expired_job)(job)
        job.refresh_from_db()

    return poll_job


@pytest.fixture
def job(clock, duel_world_file):
    """A simulation job whose message was lost."""
    spec = simulations.SimulationSpec("sides", parse_world_file(duel_world_file), "00", 1)
    return simulations.create_simulation_job(User.objects.create(username="ann"), spec)


@pytest.fixture
def trial(game, play_next_turn):
    """A trial of two turns whose message was lost."""
    play_next_turn(game)
    return game.trials.create(
        author=User.objects.create(username="ann"),
        version=1,
        changes=serialize_changes([]),
        changes_alone=False,
        turns=[trials.OPEN_TURN_MARKER, 1],
        lease_until=Trial.compute_lease_expiry(),
    )


def test_a_lost_simulation_is_queued_again_after_its_lease_expires(job, poll_after):
    poll_after(job, seconds=299)
    assert job.state == "queued"
    poll_after(job, seconds=2)
    assert (job.state, job.attempts) == ("done", 1)


def test_a_simulation_fails_after_killing_three_workers(job, clock, poll_after, monkeypatch):
    monkeypatch.setattr(simulations.SimulationSpec, "compute_result", kill_worker)
    for _ in range(3):
        with pytest.raises(WorkerKilled):
            simulations.run_simulation_job(job.key)
        clock.now += timedelta(minutes=6)
        job.refresh_from_db()
        assert simulations.expire_job_lease(job) == (job.attempts < 3)
    poll_after(job, hours=1)
    assert (job.state, job.attempts) == ("failed", 3)


def test_only_one_of_two_concurrent_polls_queues_a_job_again(job, clock):
    clock.now += timedelta(hours=1)
    stale_copy = Job.objects.get()
    assert (simulations.expire_job_lease(job), simulations.expire_job_lease(stale_copy)) == (True, False)


@pytest.mark.django_db(transaction=True)
def test_the_migration_converts_a_heartbeat_time_to_a_lease_expiry():
    user, heartbeat_time = User.objects.create(username="ann"), timezone.now()
    executor = MigrationExecutor(connection)
    try:
        old_apps = executor.migrate([("common", "0001_initial")]).apps
        old_apps.get_model("common", "Job").objects.create(user_id=user.pk, attempts=2, touched=heartbeat_time)
    finally:
        MigrationExecutor(connection).migrate(executor.loader.graph.leaf_nodes())
    job = Job.objects.get()
    assert (job.lease_until, job.attempts) == (heartbeat_time + timedelta(minutes=5), 2)


def test_a_lost_trial_resumes_after_its_last_stored_turn(trial, poll_after, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(trials.what_if, "compare_past_turn", kill_worker)
        with pytest.raises(WorkerKilled):
            trials.run_trial(trial.pk)
    monkeypatch.setattr(trials.what_if, "compare_open_turn", kill_worker)
    poll_after(trial, seconds=59)
    assert (trial.is_running, len(trial.summaries)) == (True, 1)
    poll_after(trial, seconds=2)
    assert (trial.error, [summary["turn"] for summary in trial.summaries]) == ("", [2, 1])


def test_a_trial_fails_after_killing_five_workers(trial, clock, monkeypatch):
    monkeypatch.setattr(trials.what_if, "compare_open_turn", kill_worker)
    for attempt_number in range(1, 6):
        with pytest.raises(WorkerKilled):
            trials.run_trial(trial.pk)
        clock.now += timedelta(hours=1)
        trial.refresh_from_db()
        assert trials.expire_trial_lease(trial) == (attempt_number < 5)
    assert (trial.is_running, trial.error) == (False, "5 attempts began and none finished a turn")
