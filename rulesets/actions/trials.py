"""Running a draft on real turns, in sequence. A repeated job resumes after the last stored turn."""

import logging
import re

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from common.bulk import ColumnValues, insert_rows
from common.leases import LeaseOutcome, claim_lease, expire_lease, renew_lease
from realms.actions.locking import lock_game
from realms.models import Game
from realmwar.core.errors import RequestError, ValidationError, format_value
from realmwar.turns.ruleset import Ruleset
from rulesets.actions.drafts import build_version_tree, load_draft
from rulesets.changes import apply_changes, deserialize_changes, ruleset_to_tree, serialize_changes, tree_to_ruleset
from rulesets.models import Trial, TrialDifference
from turns.queries import what_if
from turns.queries.what_if import RulesetComparison

logger = logging.getLogger(__name__)

OPEN_TURN_MARKER = 0
MAX_TRIAL_TURNS = 100
_TURN_RANGE_PATTERN = re.compile(r"(\d{1,9})(?:-(\d{1,9}))?")


def parse_turn_ranges(text: str, last_turn: int) -> list[int]:
    """Return the sorted turn numbers in `text`, such as '3, 7-9'. Each must be from 1 to `last_turn`."""
    turns: set[int] = set()
    for range_text in re.sub(r"\s*(-|\u2013|to)\s*", "-", text).replace(",", " ").split():
        if not (match := _TURN_RANGE_PATTERN.fullmatch(range_text)):
            raise ValidationError(f"{format_value(range_text)} is not a turn; write turns as in 3, 7-9")
        range_start, range_end = sorted((int(match[1]), int(match[2] or match[1])))
        if range_start < 1 or range_end > last_turn:
            explanation = f"the past turns are 1 to {last_turn}" if last_turn else "no turn has been played yet"
            raise ValidationError(
                f"turn {range_end if range_end > last_turn else range_start} cannot be tried: {explanation}"
            )
        turns.update(range(range_start, min(range_end, range_start + MAX_TRIAL_TURNS) + 1))
        if len(turns) > MAX_TRIAL_TURNS:
            raise ValidationError(f"a trial takes at most {MAX_TRIAL_TURNS} past turns")
    return sorted(turns)


def create_trial(game: Game, author: User, turns: list[int], *, changes_alone: bool) -> Trial:
    """Store a trial for the caller to queue. It replaces the previous trial of `author`, whose job then stops."""
    if not turns:
        raise ValidationError("choose the open turn, or some past turns")
    with lock_game(game.pk):
        draft = load_draft(game, author)
        if draft.issues or not draft.changes:
            raise ValidationError(draft.issues or "your draft holds no changes")
        # The row lock waits for a job that is storing differences of the previous trial.
        for previous_trial in game.trials.filter(author=author).select_for_update():
            previous_trial.delete()
        changes = serialize_changes(draft.changes)
        return game.trials.create(
            author=author,
            version=draft.version.number,
            changes=changes,
            changes_alone=changes_alone,
            turns=turns,
            lease_until=Trial.compute_lease_expiry(),
        )


def expire_trial_lease(trial: Trial) -> bool:
    """Return whether `trial` is lost and must be queued again. With no attempts left, it fails instead.

    The fields of `trial` are updated.
    """
    if not trial.is_running:
        return False
    error = f"{trial.attempts} attempts began and none finished a turn"
    outcome = expire_lease(trial, Trial.objects.filter(error=""), timezone.now(), abandon_changes={"error": error})
    if outcome != LeaseOutcome.HELD:
        trial.refresh_from_db()
    return outcome == LeaseOutcome.REQUEUE


def run_trial(trial_id: int) -> None:
    trials = Trial.objects.filter(pk=trial_id)
    try:
        if (trial := trials.first()) and trial.is_running:
            claim_lease(trial, trials)
        while (trial := trials.select_related("game").first()) and trial.is_running:
            _store_comparison(trial, _compare_next_turn(trial))
    except Exception as error:
        logger.exception("Trial %d failed", trial_id)
        trials.update(error=f"{type(error).__name__}: {error}")


def _compare_next_turn(trial: Trial) -> RulesetComparison:
    turn_number, changes = trial.turns[len(trial.summaries)], deserialize_changes(trial.changes)
    draft_ruleset = tree_to_ruleset(
        apply_changes(build_version_tree(trial.game.rulesets.get(number=trial.version)), changes)
    )

    def transform_ruleset(rules: Ruleset) -> Ruleset:
        return tree_to_ruleset(apply_changes(ruleset_to_tree(rules), changes)) if trial.changes_alone else draft_ruleset

    try:
        if turn_number == OPEN_TURN_MARKER:
            return what_if.compare_open_turn(trial.game, lambda _: draft_ruleset)
        return what_if.compare_past_turn(trial.game, turn_number, transform_ruleset)
    except RequestError as error:
        return RulesetComparison({"turn": turn_number or trial.game.open_turn, "skipped": str(error)}, [])


def _store_comparison(trial: Trial, comparison: RulesetComparison) -> None:
    turn_index, diffs = len(trial.summaries), comparison.diffs
    with transaction.atomic():
        current_trial = Trial.objects.select_for_update().filter(pk=trial.pk).first()
        if current_trial and len(current_trial.summaries) == turn_index:
            columns: ColumnValues = {
                "kind": [diff.kind.value for diff in diffs],
                "details": [diff.details for diff in diffs],
            }
            insert_rows(TrialDifference, columns, trial=trial.pk, turn=comparison.summary["turn"])
            summary = comparison.summary | {"open": trial.turns[turn_index] == OPEN_TURN_MARKER}
            # A completed turn shows that the job is not crashing, so only the current attempt still counts.
            renew_lease(
                Trial.objects.filter(pk=trial.pk),
                attempts=1,
                summaries=[*trial.summaries, summary],
                updated=timezone.now(),
            )
