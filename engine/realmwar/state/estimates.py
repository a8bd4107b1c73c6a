"""Estimates of other realms' strength under the fog of war.

An estimate's error is a function of the viewer and of the force's current units. It is the same in every query, so
repeated queries cannot be averaged. It is drawn again once the men change by `SIZE_BAND_RATIO`, so an error that a
player has worked out does not correct later estimates.
"""

import numpy as np
from pydantic import Field

from realmwar.core import rng
from realmwar.core.groups import sum_by_group
from realmwar.core.schema import Schema
from realmwar.core.table import BoolArray, FloatArray, IntArray

SIZE_BAND_RATIO = 1.05
"""The width of a size band. With an error per exact size, killing one man a turn would give independent samples."""
_SIZE_BAND_EDGES = np.cumprod(np.full(900, SIZE_BAND_RATIO))
"""Up to 2**63. Unlike a logarithm, a running product is identical on every machine."""
_FORCE_ERROR_PURPOSE, _UNIT_ERROR_PURPOSE, _BAND_OFFSET_PURPOSE = 0, 1, 2
_NO_TURN = 0


class FogRules(Schema):
    force_error: float = Field(0.2, ge=0, le=0.9)
    """The maximum error of an estimate of a foreign force, as a share of its men."""
    unit_error: float = Field(0.1, ge=0, le=0.9)
    """The maximum additional error of the estimate of each unit in a foreign force, as a share of its men."""
    detail_share: float = Field(0.05, ge=0, le=1)
    """A realm with under this share of the foreign men that it faces learns their total, and nothing of their units."""

    def is_detail_visible(self, own_men: IntArray, estimated_men: IntArray) -> BoolArray:
        """Compare with `estimated_men`, so that probing with increasing `own_men` reveals no exact count."""
        return own_men >= self.detail_share * estimated_men


def derive_estimate_seed(secret: bytes, viewer: str, rules: FogRules, error_scale: float = 1.0) -> int:
    """Return the seed of the realm `viewer`'s estimates. `error_scale` is the factor on their errors, as for spies.

    The error sizes are part of the seed: two errors of known sizes from one random number give the exact men.
    """
    sizes = ":".join(repr(float(size)) for size in (rules.force_error, rules.unit_error, error_scale))
    return int(rng.derive_seeds(secret, _NO_TURN, [f"estimate:{viewer}:{sizes}"])[0])


def compute_error_factors(
    seed: IntArray | int, force_ids: IntArray, unit_tags: IntArray, men: IntArray, rules: FogRules
) -> FloatArray:
    """Return each unit's ratio of estimated to true `men`. Units with equal `force_ids` share most of the error.

    The random numbers of a force are keyed by its lowest unit tag, so the error stays the same while it marches.
    """
    distinct_ids, force_index = np.unique(force_ids, return_inverse=True)
    force_tags = np.full(len(distinct_ids), np.iinfo(np.int64).max)
    np.minimum.at(force_tags, force_index[men > 0], unit_tags[men > 0])
    force_men = sum_by_group(force_index, men, len(distinct_ids))
    force_noise = _draw_noise(
        rng.derive_stream(seed, force_tags[force_index]), force_men[force_index], _FORCE_ERROR_PURPOSE
    )
    unit_noise = _draw_noise(rng.derive_stream(seed, unit_tags), men, _UNIT_ERROR_PURPOSE)
    return (1 + rules.force_error * force_noise) * (1 + rules.unit_error * unit_noise)


def _draw_noise(streams: IntArray, men: IntArray, purpose: int) -> FloatArray:
    """Return uniform noise in [-1, 1), constant within a size band. A secret offset hides where the bands end."""
    offset = 1 + (SIZE_BAND_RATIO - 1) * rng.to_unit_float(rng.draw_bits(streams, purpose, _BAND_OFFSET_PURPOSE))
    band_index = np.searchsorted(_SIZE_BAND_EDGES, men * offset)
    return 2 * rng.to_unit_float(rng.draw_bits(streams, band_index, purpose)) - 1


def estimate_men(men: IntArray, error_factors: FloatArray) -> IntArray:
    """Return `men` times `error_factors`, rounded to two significant figures. The result is 0 only where `men` is."""
    estimates = np.maximum(np.rint(men * error_factors).astype(np.int64), men > 0)
    step: IntArray = 10 ** np.searchsorted(10 ** np.arange(2, 18), estimates, "right")
    return (estimates + step // 2) // step * step
