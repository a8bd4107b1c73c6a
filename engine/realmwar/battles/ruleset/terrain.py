"""Terrains, and the kinds of feature that a battlefield can have."""

from typing import Annotated, Any, Literal

from pydantic import Field

from realmwar.core.schema import NameNormalizer, Schema

FeatureLabel = Annotated[Literal["village", "crossroads", "hill", "wood", "bridge", "gap"], NameNormalizer]


class FeatureKind(Schema):
    radius_m: float = Field(50, ge=1, le=2000)
    """The default radius of a feature of this kind."""
    defence: float = Field(0, ge=0, le=200)
    """Added to the attack of a unit that has halted on the feature."""
    cover: float = Field(0, ge=0, le=0.95)
    """The share of missile damage that the feature prevents."""
    pace: float = Field(1, ge=0.1, le=2)
    """The factor on the speed of a unit on the feature."""
    footing: float = Field(1, ge=0, le=1)
    """The share of a charge's force that reaches a unit on the feature."""
    height_m: float = Field(0, ge=0, le=200)
    """The height of the feature's centre above its rim."""
    worth: float = Field(1, ge=0, le=100)
    """The feature's weight when the battlefield AI ranks key points. Open ground has 1."""


DEFAULT_FEATURE_KINDS: dict[FeatureLabel, dict[str, Any]] = {
    "village": {"radius_m": 55, "defence": 25, "cover": 0.6, "pace": 0.7, "footing": 0, "worth": 6},
    "crossroads": {"radius_m": 25, "worth": 3},
    "hill": {"radius_m": 80, "defence": 10, "pace": 0.7, "footing": 0.4, "height_m": 20, "worth": 5},
    "wood": {"radius_m": 65, "defence": 12, "cover": 0.5, "pace": 0.6, "footing": 0.2, "worth": 4},
    "bridge": {"radius_m": 25, "defence": 25, "footing": 0.3, "worth": 5},
    "gap": {"radius_m": 35, "defence": 15, "footing": 0.7, "worth": 3},
}


class Terrain(Schema):
    pace: float = Field(1, ge=0.1, le=2)
    """A factor on every unit's speed in battle."""
    cover: float = Field(0, ge=0, le=0.95)
    """The share of missile damage that the ground stops."""
    features: dict[FeatureLabel, Annotated[int, Field(ge=0, le=4)]] = {}
    """How many features of each kind a generated battlefield has in each half."""
    open_depth_m: float = Field(0, ge=0, le=2000)
    """The distance before and behind the centre that a generated battlefield keeps free of features."""
    open_width_m: float = Field(0, ge=0, le=10_000)
    """The distance left and right of the centre that a generated battlefield keeps free of features."""
    spread_m: float = Field(280, ge=1, le=10_000)
    """The width of the band beyond `open_width_m`, on each flank, in which features are generated."""


OPEN_TERRAIN_DEFAULTS = {"open_depth_m": 90, "open_width_m": 360, "spread_m": 150}
DEFAULT_TERRAINS: dict[str, dict[str, Any]] = {
    "plains": {"features": {"village": 1, "crossroads": 1, "hill": 1}} | OPEN_TERRAIN_DEFAULTS,
    "farmland": {"pace": 0.95, "cover": 0.05, "features": {"village": 2, "crossroads": 1, "wood": 1, "bridge": 1}},
    "hills": {"pace": 0.85, "cover": 0.1, "features": {"village": 1, "hill": 2, "gap": 1}},
    "forest": {"pace": 0.7, "cover": 0.35, "features": {"crossroads": 1, "wood": 2, "gap": 1}},
    "mountains": {"pace": 0.65, "cover": 0.2, "features": {"hill": 2, "bridge": 1, "gap": 1}},
    "desert": {"pace": 0.9, "features": {"crossroads": 1, "hill": 1}} | OPEN_TERRAIN_DEFAULTS,
}
