"""The Celery task that runs a trial."""

from celery import shared_task

from common.task_dispatch import enqueue_task
from rulesets.actions.trials import expire_trial_lease, run_trial
from rulesets.models import Trial


def requeue_expired_trial(trial: Trial) -> None:
    """Queue `trial` again if its lease has expired and it has attempts left. Call it whenever its page is polled."""
    if expire_trial_lease(trial):
        enqueue_task(run_trial_task, trial.pk, is_recoverable=True)


@shared_task
def run_trial_task(trial_id: int) -> None:
    run_trial(trial_id)
