"""The decorator of every kernel function, and the small functions that all phases share."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from numba.extending import register_jitable

from realmwar.battles.kernel.enums import UnitStatus
from realmwar.battles.kernel.layout.block import Block
from realmwar.core import rng

Function = TypeVar("Function", bound=Callable[..., Any])
Value = TypeVar("Value", int, float)

# `_nrt` is a private Numba option that turns off reference counting, which the kernel does not need because it
# allocates nothing. Numba has no public equivalent, and without it a batch takes about 1.5 times as long. This is why
# the dependency on Numba has an upper bound.
JIT_OPTIONS = {"error_model": "numpy", "_nrt": False}


def jit_inline(function: Function) -> Function:
    """Register `function` to be compiled and inlined where the kernel calls it. Python callers get it unchanged."""
    return cast(Function, register_jitable(forceinline=True, **JIT_OPTIONS)(function))


for _function in (rng.mix_bits, rng.derive_stream, rng.draw_bits, rng.to_unit_float):
    jit_inline(_function)


@jit_inline
def draw_uniform(stream: int, minute: int, purpose: int) -> float:
    """Return the random number in [0, 1) that `stream` has for `minute` and `purpose`, a `BattleRollPurpose`."""
    return rng.to_unit_float(rng.draw_bits(stream, minute, purpose))  # type: ignore[arg-type, return-value]


@jit_inline
def clamp_value(value: float, minimum: float, maximum: float) -> float:
    """Return `value` limited to [`minimum`, `maximum`]. If the limits cross, `maximum` wins."""
    return min(max(value, minimum), maximum)


@jit_inline
def select_value(condition: bool, if_true: Value, if_false: Value) -> Value:
    """Return `if_true` or `if_false` by `condition`. Both are evaluated first, so this compiles without a branch."""
    return if_true if condition else if_false


@jit_inline
def get_event_mask(event_type: int) -> int:
    """Return the bit of `event_type`, a `BattleEventType`, in a block's event masks."""
    return 1 << event_type


@jit_inline
def is_standing(block: Block) -> bool:
    """Return whether `block` is steady or shaken."""
    return block.status <= UnitStatus.SHAKEN


@jit_inline
def is_on_field(block: Block) -> bool:
    """Return whether `block` is steady, shaken or routed."""
    return block.status <= UnitStatus.ROUTED


@jit_inline
def get_opponent_index(block: Block) -> int:
    """Return the main enemy of `block` in melee: its target if they are in contact, otherwise its last assailant."""
    return select_value(block.in_contact, block.target_index, block.assailant_index)
