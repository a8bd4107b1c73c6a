from turns.models.rollbacks import FormerPlayer, RemovedRealm, Rollback
from turns.models.schedules import Readiness, Schedule
from turns.models.turns import Batch, Checkpoint, OrderSnapshot, Snapshot, Turn

__all__ = [
    "Batch",
    "Checkpoint",
    "FormerPlayer",
    "OrderSnapshot",
    "Readiness",
    "RemovedRealm",
    "Rollback",
    "Schedule",
    "Snapshot",
    "Turn",
]
