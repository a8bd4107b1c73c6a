"""The text and SVG output of `realmwar battle`."""

from pathlib import Path
from typing import Any

from cli.terminal import print_line, print_table
from realmwar.core.errors import ValidationError
from realmwar.core.text import format_count
from realmwar.formats.battle_files.picture import ON_FIELD_STATES, render_battle_svg

MAP_COLUMNS, MAP_ROWS = 72, 21
DISPLAYED_FRAME_FIELDS = ("men", "x", "y", "state", "fighting", "order")
FEATURE_SYMBOLS = {"village": "#", "crossroads": "+", "hill": "^", "wood": "%", "bridge": "=", "gap": ":"}


def print_timeline(timeline: list[dict[str, Any]]) -> None:
    for entry in timeline:
        print_line(
            f"{entry['minute']:4}'  {entry['text']}", "cyan" if entry["kind"] in ("plan_event", "decided") else ""
        )


def print_battle_run(run: dict[str, Any]) -> None:
    if run["name"]:
        print_line(run["name"], "bold")
    print_timeline(run["timeline"])
    print_outcome(run)


def print_outcome(run: dict[str, Any]) -> None:
    print_line()
    rows = (
        [
            unit["key"],
            unit["side"],
            unit["type"],
            unit["men"],
            round(unit["lost"]),
            max(unit["fates"], key=unit["fates"].get),
        ]
        for unit in run["units"]
    )
    print_table(("Unit", "Side", "Type", ">Men", ">Lost", "Fate"), rows)
    victory_text = f"A {'decisive' if run['decisive'] else 'limited'} victory for the {run['winner']}s"
    losses_text = (
        f"The attackers lost {run['attacker_loss']:.0%} of their men, and the defenders {run['defender_loss']:.0%}."
    )
    print_line(f"{victory_text if run['winner'] else 'A draw'}. {losses_text}", "bold")


def _format_odds_rows(simulations: list[dict[str, Any]]) -> list[list[str]]:
    def format_win_rate(odds: dict[str, Any], side: str) -> str:
        low, high = odds[f"{side}_interval"]
        return f"{odds[f'{side}_wins'] / odds['runs']:.1%} ({100 * low:.1f}-{100 * high:.1f})"

    return [
        ["Attackers win", *(format_win_rate(odds, "attacker") for odds in simulations)],
        ["Defenders win", *(format_win_rate(odds, "defender") for odds in simulations)],
        ["Draws", *(f"{odds['draws'] / odds['runs']:.1%}" for odds in simulations)],
        ["Attackers' mean loss", *(f"{odds['attacker_loss']:.1%}" for odds in simulations)],
        ["Defenders' mean loss", *(f"{odds['defender_loss']:.1%}" for odds in simulations)],
    ]


def print_odds(odds: dict[str, Any]) -> None:
    runs = odds["runs"]
    print_table((odds["name"], f">{format_count(runs, 'run')}"), _format_odds_rows([odds]))
    print_line()
    rows = (
        [unit["key"], unit["side"], unit["type"], unit["men"], f"{unit['lost']:,.1f}", f"{unit['survivors']:,.1f}"]
        + [f"{unit['fates'][fate] / runs:.0%}" for fate in ("routed", "destroyed")]
        for unit in odds["units"]
    )
    print_table(("Unit", "Side", "Type", ">Men", ">Lost", ">Survivors", ">Routed", ">Destroyed"), rows)
    print_line("Brackets hold 95% intervals. Losses and survivors are means.")


def print_comparison(first: dict[str, Any]) -> None:
    second = first["compared"]
    print_table(
        (format_count(first["runs"], "run"), f">{first['file']}", f">{second['file']}"),
        _format_odds_rows([first, second]),
    )
    for side, difference in first["difference"].items():
        low, high = difference["interval"]
        caveat = " That may be chance." if low <= 0 <= high else ""
        change = f"{100 * difference['change']:+.1f} points ({100 * low:+.1f} to {100 * high:+.1f})"
        print_line(f"On the same dice, the second changes the {side}s' wins by {change}.{caveat}")
    print_line("Brackets hold 95% intervals.")


def print_battlefield(replay: dict[str, Any], minute: int) -> None:
    """Print a map of the field at `minute`, with the attackers' edge at the bottom, and a table of the units."""
    frame, units = replay["frames"][minute], replay["units"]
    present_indices = [index for index, state in enumerate(frame["state"]) if state in ON_FIELD_STATES]
    half_width_m = (
        max((abs(frame["x"][index]) + units[index]["frontage_m"] for index in present_indices), default=0) + 50
    )
    depth_m = replay["field"]["depth_m"]
    cell_m, row_m = 2 * half_width_m / MAP_COLUMNS, depth_m / (MAP_ROWS - 1)
    grid = [
        [
            _get_terrain_symbol(replay, (column + 0.5) * cell_m - half_width_m, depth_m / 2 - row * row_m)
            for column in range(MAP_COLUMNS)
        ]
        for row in range(MAP_ROWS)
    ]
    for index in present_indices:
        symbol = units[index]["side"][0]
        symbol = {"steady": symbol.upper(), "shaken": symbol, "routed": "!"}[frame["state"][index]]
        left, right = (
            int((frame["x"][index] + direction * units[index]["frontage_m"] / 2 + half_width_m) / cell_m)
            for direction in (-1, 1)
        )
        row = round((depth_m / 2 - frame["y"][index]) / row_m)
        for column in range(left, max(right, left + 1)):
            grid[row][column] = "X" if grid[row][column].lower() in set("adx") - {symbol.lower()} else symbol
    print_line(
        f"Minute {minute}. x runs from {-half_width_m:.0f} to {half_width_m:.0f}. "
        "A, D: steady; a, d: shaken; X: both; !: routed."
    )
    for row, symbols in enumerate(grid):
        print_line(f"{depth_m / 2 - row * row_m:6.0f} |{''.join(symbols)}|")
    rows = (
        [unit["key"], unit["side"], men, round(x), round(y), state + ", fighting" * fighting, order]
        for unit, men, x, y, state, fighting, order in zip(
            units, *(frame[name] for name in DISPLAYED_FRAME_FIELDS), strict=True
        )
    )
    print_table(("Unit", "Side", ">Men", ">x", ">y", "State", "Order"), rows)


def _get_terrain_symbol(replay: dict[str, Any], x: float, y: float) -> str:
    covering_features = (
        feature
        for feature in replay["features"]
        if (feature["x"] - x) ** 2 + (feature["y"] - y) ** 2 <= feature["radius_m"] ** 2
    )
    return next((FEATURE_SYMBOLS[feature["kind"]] for feature in covering_features), " ")


def save_battle_svg(run: dict[str, Any], path: Path) -> None:
    try:
        path.write_text(render_battle_svg(run), encoding="utf-8")
    except OSError as error:
        raise ValidationError(f"cannot be written: {error.strerror}", str(path)) from None
