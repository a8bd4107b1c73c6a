"""The parameters of the strategic model."""

from typing import Self

from pydantic import Field, model_validator

from realmwar.core.schema import Schema


class StrategicRules(Schema):
    skill_effect: float = Field(0.05, ge=0, le=0.19)
    """The share of value that each point of skill above 5 adds, and each below takes away."""
    morale_effect: float = Field(0.06, ge=0, le=0.099)
    """The share of value that each point of morale below 10 takes away."""
    walls_effect: float = Field(0.1, ge=0, le=10)
    """The share of value that each level of walls adds to the defenders."""
    luck: float = Field(0.1, ge=0, le=0.9)
    """The maximum deviation from 1 of the random factor on each side's value."""
    draw_below: float = Field(0.06, ge=0, le=1)
    """The battle is a draw if the relative difference between the sides' values is below this."""
    destroys_above: float = Field(0.33, ge=0, le=10)
    """The loser is destroyed if the relative difference between the sides' values is above this."""
    loser_loss: float = Field(2, ge=0, le=10)
    """The share of its men that the loser of a limited victory loses, as a multiple of the relative difference."""
    winner_loss: float = Field(0.08, ge=0, le=1)
    """The share of its men that a winner or a drawn side loses to an equal enemy; less to a weaker one."""
    evader_loss: float = Field(0.1, ge=0, le=1)
    """The share of its men that a wholly evasive side loses to an enemy as strong and as mobile."""

    @model_validator(mode="after")
    def _validate_threshold_order(self) -> Self:
        if self.draw_below > self.destroys_above:
            raise ValueError("draw_below must not be above destroys_above")
        return self
