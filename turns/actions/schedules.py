"""Changing schedules, advancing their deadlines, and recording the readiness of realms."""

from collections.abc import Callable
from datetime import UTC, datetime

from django.utils import timezone

from realms.actions.events import PendingEvent, record_events
from realms.actions.locking import lock_game
from realms.models import Game, Realm
from realmwar.core.errors import ConflictError, ValidationError, ValidationIssue
from turns.models import Schedule
from turns.queries.schedules import find_schedule, get_schedule_or_default
from turns.timetable import Timetable


def update_schedule(
    game: Game,
    actor: str = "",
    *,
    timetable: Timetable | Callable[[Timetable], Timetable] | None = None,
    when_ready: bool | None = None,
    paused: bool | None = None,
    deadline: datetime | None = None,
    reset_deadline: bool = False,
) -> Schedule:
    """Change the schedule of `game`. Omitted values are unchanged, and repeating a call changes nothing.

    A callable `timetable` is applied to the stored timetable under the lock. `deadline` overrides the timetable for the
    open turn until it passes; `reset_deadline` removes that override.
    """
    if deadline and reset_deadline:
        raise ValidationError([ValidationIssue(("deadline",), "cannot be set and reset in one change")])
    with lock_game(game.pk) as game:
        schedule, now = get_schedule_or_default(game), timezone.now()
        old_values, old_timetable, was_paused = schedule.to_dict(), schedule.timetable, schedule.paused
        new_timetable = timetable(old_timetable) if callable(timetable) else timetable or old_timetable
        schedule.every_seconds, schedule.cron, schedule.time_zone = (
            new_timetable.every_seconds,
            new_timetable.cron,
            new_timetable.time_zone,
        )
        schedule.when_ready = schedule.when_ready if when_ready is None else when_ready
        schedule.paused = was_paused if paused is None else paused
        is_reset = reset_deadline and schedule.manual_deadline is not None
        if is_reset:
            schedule.manual_deadline = None
        if deadline:
            if deadline != schedule.deadline or schedule.paused:
                _set_deadline(schedule, _validate_deadline(schedule, deadline, now))
            schedule.manual_deadline = schedule.deadline
        elif schedule.paused != was_paused or is_reset:
            _set_deadline_unless_manual(schedule, new_timetable.compute_next_deadline(now))
        elif new_timetable != old_timetable and not schedule.manual_deadline:
            _set_deadline(schedule, new_timetable.compute_first_deadline(now))
        if schedule.to_dict() != old_values:
            _save_and_record_event(game, schedule, actor)
        return schedule


def schedule_next_deadline(game: Game, schedule: Schedule | None) -> None:
    """Clear readiness and set the deadline of the turn that has just opened. `game` must be locked."""
    game.readiness.all().delete()
    if schedule:
        _set_deadline_unless_manual(
            schedule, schedule.timetable.compute_next_deadline(timezone.now(), schedule.deadline)
        )
        schedule.save(update_fields=["deadline", "manual_deadline", "planned_at"])


def adjust_deadline_after_turn(game_id: int) -> None:
    """Call `extend_deadline_if_late` after storing a turn. If a crash skips this, the sweep does it before sealing."""
    schedule = find_schedule(game_id)
    if schedule and schedule.deadline and not schedule.timetable.has_enough_time(schedule.deadline, timezone.now()):
        with lock_game(game_id) as game:
            extend_deadline_if_late(game, get_schedule_or_default(game))


def extend_deadline_if_late(game: Game, schedule: Schedule) -> None:
    """Extend the deadline if the last turn was stored too late to give players enough time. `game` must be locked."""
    last_turn_rows = game.turns.filter(number=game.resolved_turn, done_at__gt=schedule.planned_at)
    stored_at = last_turn_rows.values_list("done_at", flat=True).first()
    if stored_at is None or (schedule.manual_deadline and schedule.manual_deadline > stored_at):
        return
    if schedule.deadline and not schedule.timetable.has_enough_time(schedule.deadline, stored_at):
        schedule.manual_deadline = None
        _set_deadline(schedule, schedule.timetable.compute_next_deadline(timezone.now()))
        _save_and_record_event(game, schedule)


def set_realm_readiness(realm: Realm, ready: bool, actor: str = "", *, expected_turn: int | None = None) -> int:
    """Return the number of the open turn. Raise `ConflictError` if `expected_turn` is set and differs from it."""
    with lock_game(realm.game_id, expected_turn) as game:
        if ready:
            is_changed = game.readiness.get_or_create(realm=realm)[1]
        else:
            is_changed = game.readiness.filter(realm=realm).delete()[0] > 0
        if is_changed:
            record_events(game, [PendingEvent("readiness_changed", {"realm": realm.key, "ready": ready})], actor=actor)
        return game.open_turn


def _validate_deadline(schedule: Schedule, deadline: datetime, now: datetime) -> datetime:
    if schedule.paused:
        raise ConflictError("a paused game has no deadline; resume it first", "paused")
    if deadline <= now or deadline.year > now.year + 10:
        raise ValidationError([ValidationIssue(("deadline",), "must be in the future, and within ten years")])
    return deadline.astimezone(UTC)


def _set_deadline_unless_manual(schedule: Schedule, timetable_deadline: datetime | None) -> None:
    """Use `schedule.manual_deadline` if it is in the future; otherwise discard it and use `timetable_deadline`."""
    if schedule.manual_deadline and schedule.manual_deadline <= timezone.now():
        schedule.manual_deadline = None
    _set_deadline(schedule, schedule.manual_deadline or timetable_deadline)


def _set_deadline(schedule: Schedule, deadline: datetime | None) -> None:
    schedule.deadline, schedule.planned_at = None if schedule.paused else deadline, timezone.now()


def _save_and_record_event(game: Game, schedule: Schedule, actor: str = "") -> None:
    schedule.save()
    record_events(game, [PendingEvent("schedule_changed", schedule.to_dict())], actor=actor)
