"""The parameters and weight tables of the battlefield AI."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from realmwar.battles.ruleset.troops import ArmLabel
from realmwar.core.schema import NameNormalizer, Schema

KEY_POINT_COUNT = 5

KeyPointLabel = Annotated[Literal["village", "crossroads", "hill", "wood", "bridge", "gap", "open"], NameNormalizer]
FieldHalfLabel = Annotated[Literal["own", "enemy"], NameNormalizer]
AimLabel = Annotated[Literal["attack", "defend"], NameNormalizer]
AiTaskLabel = Annotated[Literal["garrison", "defend", "support", "advance_to", "advance"], NameNormalizer]
TaskWeights = dict[AiTaskLabel, Annotated[float, Field(ge=0, le=1000)]]


def _make_task_weights(garrison: float, defend: float, support: float, advance_to: float, advance: float) -> Any:
    return {
        "garrison": garrison,
        "defend": defend,
        "support": support,
        "advance_to": advance_to,
        "advance": advance,
    }


class AiRules(Schema):
    """An order's probability is proportional to the product of its weights in the `by_` tables, 1 where omitted."""

    strong_point_m: float = Field(80, ge=0, le=100_000)
    """The AI leads a computer-run defender only if a strong point is within this distance of its line's centre."""
    strong_defence: float = Field(20, ge=0, le=200)
    """The minimum `defence` of a feature that counts as a strong point."""
    least_units: int = Field(4, ge=1, le=1000)
    """A computer-run army with fewer units forms the default line instead of following an AI plan."""
    most_units: int = Field(24, ge=0, le=100_000)
    """A computer-run army with more units forms the default line instead of following an AI plan."""
    falloff_m: float = Field(210, gt=0, le=100_000)
    """A feature at this distance from the army's intended position ranks at half its `worth`."""
    far_half_worth: float = Field(0.15, ge=0, le=1)
    """For a defending army, the factor on the `worth` of a key point in the enemy's half."""
    elements: int = Field(5, ge=1, le=20)
    """The maximum number of manoeuvre elements into which an army's infantry is divided."""
    reserve_m: float = Field(100, ge=0, le=5000)
    """The distance from the army's own edge to the head of the reserve's column."""
    point_rolls: list[Annotated[int, Field(ge=0, le=1000)]] = Field(
        [30, 60, 70, 80, 90], min_length=KEY_POINT_COUNT, max_length=KEY_POINT_COUNT
    )
    """The highest roll that sends an element to each key point. A higher one sends it to the reserve."""
    roll_modifiers: dict[ArmLabel, Annotated[int, Field(ge=-100, le=1000)]] = {"cavalry": 60, "heavy_cavalry": 80}
    """Added to an element's key point roll, by its arm."""
    by_point: dict[KeyPointLabel, TaskWeights] = {
        "village": _make_task_weights(8, 3, 0.5, 1, 1),
        "crossroads": _make_task_weights(0, 5, 3, 1, 1),
        "hill": _make_task_weights(1, 8, 0.5, 1, 1),
        "wood": _make_task_weights(3, 5, 0.5, 1, 1),
        "bridge": _make_task_weights(6, 4, 0.5, 1, 1),
        "gap": _make_task_weights(2, 6, 1, 1, 1),
        "open": _make_task_weights(0, 3, 5, 1, 2),
    }
    """Order weights by the kind of key point."""
    by_half: dict[FieldHalfLabel, TaskWeights] = {
        "own": _make_task_weights(1, 1, 1, 0, 1),
        "enemy": _make_task_weights(0.2, 0.5, 0.5, 3, 1),
    }
    """Order weights by the half of the field that contains the key point."""
    by_troops: dict[ArmLabel, TaskWeights] = {
        "infantry": _make_task_weights(1, 1, 0.5, 1, 1),
        "missile": _make_task_weights(0.5, 1, 2, 0.5, 1),
        "cavalry": _make_task_weights(0.02, 0.3, 6, 1, 1),
        "heavy_cavalry": _make_task_weights(0.02, 0.3, 4, 1, 2),
    }
    """Order weights by the element's arm."""
    by_aim: dict[AimLabel, TaskWeights] = {
        "attack": _make_task_weights(0.02, 0.05, 0.1, 1, 6),
        "defend": _make_task_weights(1, 1, 1, 0.1, 0.05),
    }
    """Order weights by the army's order."""
    relief_fraction: float = Field(0.03, ge=0, le=1)
    """When a leading unit has lost this share of its men, elements that are not yet fighting leave their points."""
    attack_minute: int = Field(1, ge=1, le=1000)
    """The minute at which an attacking army commits its reserve, if it is not in contact by then."""

    @model_validator(mode="after")
    def _validate_point_rolls_order(self) -> Self:
        if self.point_rolls != sorted(self.point_rolls):
            raise ValueError("point_rolls must be in rising order")
        return self
