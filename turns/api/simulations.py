"""Simulations of a posted world, which need no stored game: its sides, its odds, and one turn."""

import secrets
from typing import Annotated, Literal, NamedTuple
from uuid import UUID

import orjson
from drf_spectacular.utils import OpenApiParameter, extend_schema
from pydantic import Field
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.reverse import reverse
from typing_extensions import TypedDict

from accounts.api.permissions import IsAnyGameMaster, IsNotActingForRealm
from battles.api.report_schemas import (
    BattleReportSchema,
    ConfrontationSchema,
    OddsSchema,
    SideChoiceSchema,
    TheatreLabel,
)
from common.api.exceptions import TooLargeError
from common.api.schemas import (
    DocumentSchema,
    document_as,
)
from common.api.throttling import SimulationThrottle
from common.api.validation import validate_request
from common.api.views import BaseViewSet, get_first_or_404
from common.models import Job
from realmwar.analysis.simulations import MAX_BATTLE_RUNS, MAX_RUNS
from realmwar.core.errors import NotFoundError, format_value
from realmwar.core.rng import derive_secret
from realmwar.core.schema import Schema
from realmwar.diplomacy.sides import form_confrontations
from realmwar.turns.world import apply_first_turn_orders
from turns.actions.simulations import SimulationSpec, load_job_result
from turns.api.worlds import MAX_WORLD_BYTES, PostedWorld, parse_posted_world
from turns.tasks import requeue_expired_job, start_simulation_job

RESPOND_ASYNC = "respond-async"
_PREFER_HEADER = OpenApiParameter(
    "Prefer",
    str,
    OpenApiParameter.HEADER,
    description=f"With `{RESPOND_ASYNC}`, the response is 202 with a job to poll, and the size limits are higher.",
)


class SimulationLimits(NamedTuple):
    max_units: int
    max_unit_runs: int
    """The limit on the number of units that fight, multiplied by the number of runs."""
    advice: str


SYNC_LIMITS = SimulationLimits(20_000, 5_000_000, f"send 'Prefer: {RESPOND_ASYNC}' for larger work")
ASYNC_LIMITS = SimulationLimits(500_000, 500_000_000, "split the work")


class SimulationRequest(Schema):
    world: PostedWorld
    seed: int | None = None
    """Fixes the random numbers. Without it, `resolve` uses a new seed each time, and the others use 0."""
    runs: int = Field(1000, ge=1, le=MAX_RUNS)
    """The number of times that `odds` simulates each confrontation."""


class RegionSidesSchema(DocumentSchema):
    region: str
    name: str
    confrontations: list[ConfrontationSchema]
    realms: list[SideChoiceSchema]


class SidesSimulationSchema(DocumentSchema):
    regions: list[RegionSidesSchema]


class ConfrontationOddsSchema(OddsSchema):
    region: str
    region_name: str
    forces: TheatreLabel
    attackers: list[str]
    defenders: list[str]


class OddsSimulationSchema(DocumentSchema):
    runs: int
    seconds: float
    unit_rounds: int
    confrontations: list[ConfrontationOddsSchema]


class UnitOutcomeSchema(DocumentSchema):
    key: str
    men: int
    lost: int
    morale: int
    must_retreat: bool


class TurnSimulationSchema(DocumentSchema):
    digest: str
    battles: list[BattleReportSchema]
    units: list[UnitOutcomeSchema]


class JobDict(TypedDict):
    key: str
    url: str
    """The URL to poll."""
    kind: Annotated[str, document_as(Literal["sides", "odds", "resolve"])]
    state: Annotated[str, document_as(Literal["queued", "running", "done", "failed"])]
    progress: float
    """From 0 to 1."""
    result: Annotated[
        orjson.Fragment | None, document_as(SidesSimulationSchema | OddsSimulationSchema | TurnSimulationSchema | None)
    ]
    """Once the job is done, the body that a synchronous request would have returned."""


@extend_schema(tags=["Studies"], parameters=[_PREFER_HEADER])
class SimulationViewSet(BaseViewSet):
    permission_classes = [IsNotActingForRealm, IsAnyGameMaster]
    throttle_classes = [SimulationThrottle]
    throttle_before_validation = True

    @extend_schema(operation_id="study_sides", responses={200: SidesSimulationSchema, 202: JobDict})
    @action(["post"], detail=False, url_path="sides")
    @validate_request(body=SimulationRequest, max_body_bytes=MAX_WORLD_BYTES)
    def analyze_sides(self, request: Request, body: SimulationRequest) -> Response:
        """Form a world's sides: who would fight whom, and why."""
        return self._run_simulation("sides", body)

    @extend_schema(operation_id="study_odds", responses={200: OddsSimulationSchema, 202: JobDict})
    @action(["post"], detail=False, url_path="odds")
    @validate_request(body=SimulationRequest, max_body_bytes=MAX_WORLD_BYTES)
    def simulate_odds(self, request: Request, body: SimulationRequest) -> Response:
        """Simulate each of a world's confrontations many times."""
        return self._run_simulation("odds", body)

    @extend_schema(operation_id="resolve_world", responses={200: TurnSimulationSchema, 202: JobDict})
    @action(["post"], detail=False, url_path="resolve")
    @validate_request(body=SimulationRequest, max_body_bytes=MAX_WORLD_BYTES)
    def simulate_turn(self, request: Request, body: SimulationRequest) -> Response:
        """Resolve one turn of a world: full reports, and each unit's resulting state."""
        return self._run_simulation("resolve", body)

    def _run_simulation(self, kind: str, body: SimulationRequest) -> Response:
        if RESPOND_ASYNC not in self.request.headers.get("Prefer", "").lower():
            return Response(_build_simulation(kind, body, SYNC_LIMITS).compute_result())
        job = _serialize_job(self.request, start_simulation_job(self.user, _build_simulation(kind, body, ASYNC_LIMITS)))
        return Response(job, 202, headers={"Location": job["url"], "Preference-Applied": RESPOND_ASYNC})


@extend_schema(tags=["Studies"])
class JobViewSet(BaseViewSet):
    @extend_schema(operation_id="read_job", responses=JobDict)
    def retrieve(self, request: Request, key: str) -> Response:
        """Poll one of the caller's jobs. It is kept for a day."""
        job = self._get_job(key)
        requeue_expired_job(job)
        return Response(_serialize_job(request, job))

    @extend_schema(operation_id="delete_job", responses={204: None})
    def destroy(self, request: Request, key: str) -> Response:
        """Cancel a job, or discard its result."""
        self._get_job(key).delete()
        return Response(status=204)

    def _get_job(self, key: str) -> Job:
        try:
            return get_first_or_404(self.user.jobs.filter(pk=UUID(key)), "job", key)
        except ValueError:
            raise NotFoundError(f"no such job: {format_value(key)}") from None


def _build_simulation(kind: str, body: SimulationRequest, limits: SimulationLimits) -> SimulationSpec:
    """Parse the world in `body`. Raise TooLargeError if the simulation would exceed `limits`."""
    data: object = body.world
    if isinstance(data, dict) and isinstance(units := data.get("units"), list) and len(units) > limits.max_units:
        raise TooLargeError(f"{len(units):,} units are over the limit of {limits.max_units:,}; {limits.advice}")
    world = parse_posted_world(data)
    secret = secrets.token_bytes(32) if kind == "resolve" and body.seed is None else derive_secret(body.seed or 0)
    if kind == "odds":
        sides = form_confrontations(
            apply_first_turn_orders(world).build_battle_context(world.derive_region_seeds(secret)),
            world.rules.diplomacy,
        )
        if (unit_count := len(sides.members)) * body.runs > limits.max_unit_runs:
            workload = f"{body.runs:,} runs of {unit_count:,} fighting units"
            raise TooLargeError(f"{workload} are over the limit of {limits.max_unit_runs:,} unit-runs; {limits.advice}")
        if len(sides.confrontations) * body.runs > MAX_BATTLE_RUNS:
            raise TooLargeError(f"that is over the limit of {MAX_BATTLE_RUNS:,} battles; ask for fewer runs")
    return SimulationSpec(kind, world, secret.hex(), body.runs)


def _serialize_job(request: Request, job: Job) -> JobDict:
    return {
        "key": str(job.key),
        "url": reverse("job-detail", [str(job.key)], request=request),
        "kind": job.kind,
        "state": str(job.state),
        "progress": round(job.progress, 4),
        "result": load_job_result(job),
    }
