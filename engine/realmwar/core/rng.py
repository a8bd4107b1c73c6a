"""Counter-based random numbers: each is a hash of (seed, tag, round, purpose), independent of order and batching.

A tag is the hash of an entity's key. `mix_bits`, `derive_stream`, `draw_bits` and `to_unit_float` accept scalars or
arrays, and the battle kernel compiles them unchanged. Products use `np.multiply`, which wraps at 64 bits for Python
integers, for arrays and under Numba.
"""

import hashlib
import hmac
from collections.abc import Iterable
from typing import TypeVar

import numpy as np

from realmwar.core.table import FloatArray, IntArray

Bits = TypeVar("Bits", int, IntArray)

# The constants of SplitMix64 (Steele, Lea and Flood), as signed integers.
_GOLDEN_GAMMA = 0x9E3779B97F4A7C15 - (1 << 64)
_FIRST_MULTIPLIER = 0xBF58476D1CE4E5B9 - (1 << 64)
_SECOND_MULTIPLIER = 0x94D049BB133111EB - (1 << 64)

PURPOSE_COUNT = 256
"""The exclusive upper bound of `purpose` in `draw_bits`."""


def mix_bits(bits: Bits) -> Bits:
    """Apply the SplitMix64 finalizer, a bijection on 64-bit values that maps 0 to 0."""
    first_pass: Bits = np.multiply(bits ^ ((bits >> 30) & 0x3FFFFFFFF), _FIRST_MULTIPLIER)
    second_pass: Bits = np.multiply(first_pass ^ ((first_pass >> 27) & 0x1FFFFFFFFF), _SECOND_MULTIPLIER)
    return second_pass ^ ((second_pass >> 31) & 0x1FFFFFFFF)


def derive_stream(seed: Bits | int, tag: Bits) -> Bits:
    """Return the random stream, under `seed`, of the entity that `tag` identifies."""
    return mix_bits(tag ^ seed)


def draw_bits(stream: Bits, round_number: Bits | int, purpose: int) -> Bits:
    """Return 64 random bits from `stream`. The same `round_number` and `purpose` always give the same bits."""
    counter: Bits = np.multiply(round_number * PURPOSE_COUNT + purpose + 1, _GOLDEN_GAMMA)
    return mix_bits(stream ^ counter)


def to_bounded_int(bits: Bits, upper_bound: Bits | int) -> Bits:
    """Map random `bits` to an integer in [0, `upper_bound`), for an `upper_bound` of at most 2**31."""
    return (((bits >> 32) & 0xFFFFFFFF) * upper_bound) >> 32


def to_unit_float(bits: IntArray) -> FloatArray:
    """Map random `bits` to a float in [0, 1)."""
    return ((bits >> 11) & 0x1FFFFFFFFFFFFF) * 2.0**-53


def hash_keys(keys: Iterable[str]) -> IntArray:
    """Return the tag of each key: the 64-bit hash that identifies its entity in `derive_stream`."""
    encoded_keys = np.array([key.encode() for key in keys], np.bytes_)
    word_count = -(-encoded_keys.itemsize // 8)
    tags = np.full(len(encoded_keys), _GOLDEN_GAMMA, np.int64)
    for words in encoded_keys.astype(f"S{word_count * 8}").view("<i8").reshape(len(tags), word_count).T:
        # Padding is skipped, so that a tag does not depend on the length of the longest key.
        tags = np.where(words != 0, mix_bits(tags ^ words), tags)
    return tags


def derive_secret(seed: int) -> bytes:
    """Expand a user-supplied `seed` into a secret for `derive_seeds`."""
    return hashlib.sha256(f"realmwar seed {seed}".encode()).digest()


def derive_seeds(secret: bytes, turn: int, keys: Iterable[str]) -> IntArray:
    """Return one seed for `turn` per key, such as a region's. A seed reveals neither `secret` nor other seeds."""
    digests = (hmac.digest(secret, f"{turn}:{key}".encode(), "sha256")[:8] for key in keys)
    return np.frombuffer(b"".join(digests), "<i8").astype(np.int64)
