"""Resolving a stored turn again from its snapshot."""

from dataclasses import dataclass
from enum import StrEnum

from realmwar.analysis.simulations import get_thread_count
from realmwar.core.serialization import deserialize_value
from realmwar.rules_version import get_engine_version
from realmwar.turns.digest import compute_turn_digest
from realmwar.turns.inputs import TurnInputs
from realmwar.turns.resolution import compute_turn
from turns.models import Snapshot, Turn


class VerificationStatus(StrEnum):
    SAME = "same"
    DIFFERENT = "different"
    OTHER_ENGINE = "other_engine"
    """The digests differ, but so does the engine version, so the result is inconclusive."""
    PRUNED = "pruned"


@dataclass(frozen=True)
class VerificationResult:
    turn: int
    verdict: VerificationStatus
    stored_digest: str
    digest: str | None
    stored_engine: str


def load_turn_inputs(turn: Turn) -> TurnInputs | None:
    """Return None if `turn` has no snapshot, because it is pruned or not yet stored."""
    snapshot = Snapshot.objects.filter(turn=turn).first()
    return deserialize_value(TurnInputs, bytes(snapshot.inputs)) if snapshot else None


def verify_turn(turn: Turn) -> VerificationResult:
    if (inputs := load_turn_inputs(turn)) is None:
        return VerificationResult(turn.number, VerificationStatus.PRUNED, turn.digest, None, turn.engine)
    digest = compute_turn_digest(
        compute_turn(inputs.world, inputs.orders, bytes(turn.game.secret), turn.number, get_thread_count())
    )
    if digest == turn.digest:
        verdict = VerificationStatus.SAME
    else:
        verdict = (
            VerificationStatus.DIFFERENT if turn.engine == get_engine_version() else VerificationStatus.OTHER_ENGINE
        )
    return VerificationResult(turn.number, verdict, turn.digest, digest, turn.engine)
