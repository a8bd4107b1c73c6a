"""The public functions. They validate their arguments, and call the same code as the commands and the server.

Those that fight battles import the battle engine when they are called, so that the others need not load Numba.
"""

import os
from collections.abc import Iterable, Mapping

from realmwar.analysis.sides import analyze_sides
from realmwar.api.arguments import (
    DocumentSource,
    convert_to_path,
    copy_as_json,
    is_integer,
    locate_sheet_issue,
    read_sheets,
    validate_arguments,
)
from realmwar.api.results import OddsResult, SidesResult, TurnResult
from realmwar.api.world import GameWorld
from realmwar.core.errors import ValidationError, ValidationIssue, format_value
from realmwar.core.rng import derive_secret
from realmwar.formats.documents import Document
from realmwar.formats.shipped import list_shipped_worlds, resolve_world_path
from realmwar.formats.world_files.directory_reader import read_world_document
from realmwar.formats.world_files.validation import validate_world_document


def load_world(source: DocumentSource) -> GameWorld:
    """Load and validate a world.

    Args:
        source: A world file as a dict, which is not modified; the path of a YAML or JSON file or of a directory of
            CSV files; or the name of a shipped world, such as "border-war". An existing path wins over a name.

    Raises:
        ValidationError: With every issue of the world, each with its path in the file.
    """
    document = _read_world_source(source)
    state, issues = validate_world_document(document)
    if state is None:
        raise ValidationError(issues, document.source)
    return GameWorld(state, document.notices)


def form_sides(world: GameWorld, seed: int = 0) -> SidesResult:
    """Determine who would fight whom in each region, and why, if no unit moved. No battle is fought.

    Args:
        world: The world, whose pending stances and treaties for its next turn are taken into account.
        seed: Any integer. It breaks ties.

    Raises:
        ValidationError: If an argument is invalid.
    """
    validate_arguments(world, seed)
    return SidesResult.model_validate(analyze_sides(world.state, derive_secret(int(seed))))


def estimate_odds(world: GameWorld, runs: int = 1000, seed: int = 0) -> OddsResult:
    """Fight each confrontation that `form_sides` finds `runs` times, and count the outcomes.

    Args:
        world: The world, whose pending stances and treaties for its next turn are taken into account.
        runs: From 1 to 1,000,000, and at most 10,000,000 battles in all.
        seed: Any integer. The same seed gives the same odds.

    Raises:
        ValidationError: If an argument is invalid.
    """
    from realmwar.analysis.simulations import MAX_RUNS, simulate_odds

    runs_issue = ValidationIssue(("runs",), f"must be an integer from 1 to {MAX_RUNS:,}, not {format_value(runs)}")
    validate_arguments(world, seed, () if is_integer(runs) and 1 <= runs <= MAX_RUNS else [runs_issue])
    return OddsResult.model_validate(simulate_odds(world.state, derive_secret(int(seed)), int(runs)))


def resolve_turn(world: GameWorld, seed: int = 0, orders: Iterable[DocumentSource] | None = None) -> TurnResult:
    """Resolve the next turn of `world`, which is not modified. The result's `world` is the input of the turn after.

    Args:
        world: The world, with the orders, treaties and offers that are pending in it.
        seed: Any integer. Use one seed for a whole game: each turn derives its own random numbers from it. The
            results are those of a stored game with the same seed and orders.
        orders: At most one order sheet per realm, each a dict or the path of a YAML or JSON file.

    Raises:
        ValidationError: If an argument or a sheet is invalid. The path of a sheet's issue starts with "orders" and
            the index of the sheet.
    """
    from realmwar.analysis.memory_game import MemoryGame, advance_world
    from realmwar.analysis.simulations import compute_next_turn, describe_turn
    from realmwar.formats.order_sheets import submit_order_sheets

    sheets, read_issues = read_sheets(() if orders is None else orders)
    validate_arguments(world, seed, read_issues)
    secret, turn = derive_secret(int(seed)), world.next_turn
    game = MemoryGame(world.state, secret)
    if issues := submit_order_sheets(game, sheets):
        raise ValidationError([locate_sheet_issue(issue, index, sheets[index].source) for index, issue in issues])
    state = game.build_world()
    resolution = compute_next_turn(state, secret)
    reports = {}
    if report_data := resolution.report_data:
        for realm in resolution.world.realms.key.tolist():
            reports[realm] = {"turn": turn} | (report_data.build_realm_report(realm) or {})
    next_world = GameWorld(advance_world(state, resolution, secret))
    return TurnResult.model_validate(
        describe_turn(state, resolution) | {"turn": turn, "world": next_world, "reports": reports}
    )


def _read_world_source(source: object) -> Document:
    if isinstance(source, Mapping):
        return Document(copy_as_json(source))
    if (path := convert_to_path(source)) is None:
        message = f"must be a dict, a path or the name of a shipped world, not {format_value(source)}"
        raise ValidationError([ValidationIssue(("source",), message)])
    if not os.path.lexists(path := resolve_world_path(path)):
        message = f"{format_value(str(path))} is neither an existing path nor a shipped world"
        raise ValidationError([ValidationIssue(("source",), f"{message} ({', '.join(list_shipped_worlds())})")])
    return read_world_document(path)
