"""A game's schedule, and the readiness of its realms."""

from datetime import datetime

from drf_spectacular.utils import extend_schema
from pydantic import AwareDatetime, Field
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response
from typing_extensions import TypedDict

from accounts.api.access import GameAccess
from accounts.api.permissions import IsMaster, IsRuler
from accounts.api.viewsets import GameScopedViewSet
from common.api.schemas import (
    OrderReceiptDict,
    TurnGuardedRequest,
)
from common.api.validation import validate_request
from realmwar.core.schema import Schema
from turns.actions.schedules import update_schedule
from turns.queries.schedules import filter_unready_realms, get_schedule_or_default
from turns.tasks import submit_readiness
from turns.timetable import MAX_CRON_LENGTH, MAX_INTERVAL_SECONDS, MAX_TIME_ZONE_LENGTH, Timetable


class ScheduleDict(TypedDict):
    open_turn: int
    deadline: datetime | None
    """When the open turn is sealed; null if the game is paused or has no deadlines."""
    manual_deadline: datetime | None
    """The open turn's deadline if it was set manually, even during a pause."""
    every_seconds: int | None
    cron: str | None
    time_zone: str
    """The time zone of the cron expression."""
    when_ready: bool
    """Whether the turn runs as soon as all realms are ready."""
    paused: bool
    ready: list[str]
    """The realms that are ready for the open turn."""
    waiting_for: list[str] | None
    """The realms whose readiness is required and missing. For game masters only."""


class ReadinessDict(OrderReceiptDict):
    realm: str
    ready: bool


class ScheduleChange(Schema):
    """An omitted field keeps its value. An interval and a cron expression replace each other; null removes either."""

    every_seconds: int | None = Field(None, ge=1, le=MAX_INTERVAL_SECONDS, strict=True)
    cron: str | None = Field(None, max_length=MAX_CRON_LENGTH, examples=["0 20 * * mon,thu"])
    time_zone: str | None = Field(None, max_length=MAX_TIME_ZONE_LENGTH, examples=["Europe/Berlin"])
    when_ready: bool | None = None
    deadline: AwareDatetime | None = None
    """For the open turn only. It applies until it passes, is changed or is reset."""
    reset_deadline: bool = False
    """Removes a manual deadline, so that the interval or cron expression applies again."""

    def merge_timetable(self, current: Timetable) -> Timetable:
        """Return `current` with the fields that this request sets."""
        fields_set = self.model_fields_set
        every_seconds = self.every_seconds if "every_seconds" in fields_set or self.cron else current.every_seconds
        cron = self.cron if "cron" in fields_set or self.every_seconds else current.cron
        time_zone = current.time_zone if self.time_zone is None else self.time_zone
        return Timetable.from_user_input(every_seconds, cron or "", time_zone)


class ReadinessChange(TurnGuardedRequest):
    ready: bool


@extend_schema(tags=["Schedule"])
class ScheduleViewSet(GameScopedViewSet):
    action_permission_classes = {"partial_update": [IsMaster]}

    @extend_schema(operation_id="read_schedule", responses=ScheduleDict)
    def retrieve(self, request: Request, game: str) -> Response:
        """Read when the next turn runs, and who is ready."""
        return Response(_serialize_schedule(self.access))

    @extend_schema(operation_id="change_schedule", responses=ScheduleDict)
    @validate_request(body=ScheduleChange)
    def partial_update(self, request: Request, game: str, body: ScheduleChange) -> Response:
        """Set the schedule, or move the open turn's deadline."""
        update_schedule(
            self.access.game,
            self.access.actor,
            timetable=body.merge_timetable,
            when_ready=body.when_ready,
            deadline=body.deadline,
            reset_deadline=body.reset_deadline,
        )
        return self._build_updated_response()

    @extend_schema(operation_id="pause_game", responses=ScheduleDict)
    @action(["post"], detail=False, url_path="pause", permission_classes=[IsMaster])
    def pause_game(self, request: Request, game: str) -> Response:
        """Stop turns from running automatically.

        Players can still give orders, a sealed turn still finishes, and a game master can still run a turn.
        """
        update_schedule(self.access.game, self.access.actor, paused=True)
        return self._build_updated_response()

    @extend_schema(operation_id="resume_game", responses=ScheduleDict)
    @action(["post"], detail=False, url_path="resume", permission_classes=[IsMaster])
    def resume_game(self, request: Request, game: str) -> Response:
        """Let turns run again. A future manual deadline stays; otherwise the next one leaves time to give orders."""
        update_schedule(self.access.game, self.access.actor, paused=False)
        return self._build_updated_response()

    def _build_updated_response(self) -> Response:
        self.access.game.refresh_from_db()
        return Response(_serialize_schedule(self.access))


@extend_schema(tags=["Schedule"])
class ReadinessViewSet(GameScopedViewSet):
    permission_classes = [IsRuler]

    @extend_schema(operation_id="set_readiness", responses=ReadinessDict)
    @validate_request(body=ReadinessChange)
    def update(self, request: Request, game: str, body: ReadinessChange) -> Response:
        """Declare that the realm has given its orders for the open turn, or retract that.

        Send `turn`, so that a late or repeated request cannot end the next turn early.
        """
        realm = self.access.required_realm
        turn = submit_readiness(realm, body.ready, self.access.actor, expected_turn=body.turn)
        return Response(ReadinessDict(realm=realm.key, ready=body.ready, effective_turn=turn))


def _serialize_schedule(access: GameAccess) -> ScheduleDict:
    game, schedule = access.game, get_schedule_or_default(access.game)
    unready_realm_keys = filter_unready_realms().filter(game=game).values_list("key", flat=True)
    return {
        "open_turn": game.open_turn,
        "deadline": schedule.deadline,
        "manual_deadline": schedule.manual_deadline,
        "every_seconds": schedule.every_seconds,
        "cron": schedule.cron or None,
        "time_zone": schedule.time_zone,
        "when_ready": schedule.when_ready,
        "paused": schedule.paused,
        "ready": sorted(game.readiness.values_list("realm__key", flat=True)),
        "waiting_for": sorted(unready_realm_keys) if access.is_master else None,
    }
