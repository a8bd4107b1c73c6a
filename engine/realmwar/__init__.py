"""The rules of realmwar as a library: side forming, odds and whole turns, with no server and no database.

    world = realmwar.load_world("border-war")
    result = realmwar.resolve_turn(world, seed=7, orders=[{"realm": "aldor", "stances": {"a1": "aggressive"}}])
    next_world = result.world

The names in `__all__` are the public API. The subpackages are internal, and can change in any release.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from realmwar.version import VERSION

if TYPE_CHECKING:
    from realmwar.api.functions import estimate_odds, form_sides, load_world, resolve_turn
    from realmwar.api.results import OddsResult, SidesResult, TurnResult
    from realmwar.api.world import GameWorld
    from realmwar.battles.kernel_cache import configure_kernel_cache
    from realmwar.core.errors import ValidationError, ValidationIssue
    from realmwar.formats.shipped import list_shipped_worlds

__version__ = VERSION
__all__ = [
    "GameWorld",
    "OddsResult",
    "SidesResult",
    "TurnResult",
    "ValidationError",
    "ValidationIssue",
    "configure_kernel_cache",
    "estimate_odds",
    "form_sides",
    "list_shipped_worlds",
    "load_world",
    "resolve_turn",
]

_MODULES_BY_NAME = {
    **dict.fromkeys(("estimate_odds", "form_sides", "load_world", "resolve_turn"), "realmwar.api.functions"),
    **dict.fromkeys(("OddsResult", "SidesResult", "TurnResult"), "realmwar.api.results"),
    **dict.fromkeys(("ValidationError", "ValidationIssue"), "realmwar.core.errors"),
    "GameWorld": "realmwar.api.world",
    "configure_kernel_cache": "realmwar.battles.kernel_cache",
    "list_shipped_worlds": "realmwar.formats.shipped",
}

# Every import of a subpackage runs this module first, so each name is imported only when it is first used (PEP 562).
# Type checkers do not see `__getattr__`, which would make them accept any misspelled name.
if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _MODULES_BY_NAME:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(_MODULES_BY_NAME[name]), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
