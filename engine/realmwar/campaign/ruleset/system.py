"""The value types and the base class of the campaign systems' sections."""

from typing import Annotated

from pydantic import Field

from realmwar.core.schema import Schema
from realmwar.state.units import MAX_MORALE

Share = Annotated[float, Field(ge=0, le=1)]
Factor = Annotated[float, Field(ge=0, le=100)]
Morale = Annotated[int, Field(ge=0, le=MAX_MORALE)]
Count = Annotated[int, Field(ge=0, le=1000)]
Percent = Annotated[int, Field(ge=0, le=100)]
Money = Annotated[int, Field(ge=0, le=1_000_000_000)]


class SystemRules(Schema):
    enabled: bool = False
    """Whether this system runs."""
