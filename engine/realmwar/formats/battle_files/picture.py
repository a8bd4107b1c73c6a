"""Renders one run as SVG: the field at up to six moments, with the attackers at the bottom."""

from dataclasses import dataclass
from typing import Any
from xml.sax.saxutils import escape

PANEL_SIZE, MARGIN, PANEL_COLUMNS, PANEL_COUNT = 420, 24, 3, 6
MAX_LABELS, LABEL_SPACING = 40, 14
FONT_ATTRIBUTES = 'font-family="sans-serif" font-size="13"'
ON_FIELD_STATES = ("steady", "shaken", "routed")
SIDE_COLOURS = {"attacker": "#c2410c", "defender": "#1d4ed8"}
FEATURE_COLOURS = {
    "village": "#d9c3a5",
    "crossroads": "#dedad0",
    "hill": "#e6dcae",
    "wood": "#b9d3a8",
    "bridge": "#bcd6e3",
    "gap": "#dcd3e0",
}
STATE_STYLES = {"steady": "", "shaken": 'fill-opacity="0.4"', "routed": 'fill-opacity="0" stroke-dasharray="2 2"'}
LEGEND = (
    "Attackers are orange and come from the bottom; defenders are blue. Solid: steady. Pale: shaken. "
    "Dashed: routed. The tick shows the facing, and the thin line the way there."
)


@dataclass(frozen=True)
class Viewport:
    """The square of the field that a panel shows."""

    left_m: float
    top_m: float
    size_m: float

    def project_point(self, x: float, y: float) -> tuple[str, str]:
        return self.scale_length(x - self.left_m), self.scale_length(self.top_m - y)

    def scale_length(self, metres: float) -> str:
        return f"{metres / self.size_m * PANEL_SIZE:.1f}"


def render_battle_svg(run: dict[str, Any]) -> str:
    """Render `run`, a result of `run_recorded_scenario`."""
    replay = run["replay"]
    end_minute = next(entry["minute"] for entry in run["timeline"] if entry["kind"] == "decided")
    contact_minute = next((entry["minute"] for entry in run["timeline"] if entry["kind"] == "contact"), 0)
    later_minutes = (
        contact_minute + (end_minute - contact_minute) * step // (PANEL_COUNT - 2) for step in range(PANEL_COUNT - 1)
    )
    minutes = sorted({0, *later_minutes})
    viewports = [_compute_viewport(replay, minutes), _compute_viewport(replay, minutes[1:] or minutes)]
    width = PANEL_COLUMNS * (PANEL_SIZE + MARGIN) + MARGIN
    height = -(-len(minutes) // PANEL_COLUMNS) * (PANEL_SIZE + 2 * MARGIN) + 4 * MARGIN
    outcome_text = f"The {run['winner']}s win" if run["winner"] else "A draw"
    title = escape(". ".join(filter(None, [run["name"], f"{outcome_text} after {end_minute} minutes."])))
    panels = [
        _render_panel(replay, panel_index, minutes, viewports[panel_index > 0]) for panel_index in range(len(minutes))
    ]
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" {FONT_ATTRIBUTES}>',
            f'<title>{title}</title><rect width="{width}" height="{height}" fill="white"/>',
            f'<text x="{MARGIN}" y="{MARGIN + 8}" font-size="20" font-weight="bold">{title}</text>',
            *panels,
            f'<text x="{MARGIN}" y="{height - MARGIN}">{LEGEND}</text>',
            "</svg>\n",
        ]
    )


def _compute_viewport(replay: dict[str, Any], minutes: list[int]) -> Viewport:
    """Return the smallest viewport that holds every steady or shaken unit at each of `minutes`."""
    points = [
        (x + direction * unit["frontage_m"] / 2, y)
        for frame in (replay["frames"][minute] for minute in minutes)
        for unit, x, y, state in zip(replay["units"], frame["x"], frame["y"], frame["state"], strict=True)
        for direction in (-1, 1)
        if state in ("steady", "shaken")
    ]
    xs, ys = zip(*points or [(0, 0)], strict=True)
    size_m = 1.1 * max(max(xs) - min(xs), max(ys) - min(ys)) + 80
    return Viewport((min(xs) + max(xs) - size_m) / 2, (min(ys) + max(ys) + size_m) / 2, size_m)


def _render_panel(replay: dict[str, Any], panel_index: int, minutes: list[int], viewport: Viewport) -> str:
    row, column = divmod(panel_index, PANEL_COLUMNS)
    x, y = MARGIN + column * (PANEL_SIZE + MARGIN), 3 * MARGIN + row * (PANEL_SIZE + 2 * MARGIN)
    frames = replay["frames"][minutes[max(panel_index - 1, 0)] : minutes[panel_index] + 1]
    show_labels = len(replay["units"]) <= MAX_LABELS
    return "\n".join(
        [
            f'<text x="{x}" y="{y - 7}" font-weight="bold">Minute {minutes[panel_index]}</text>',
            f'<text x="{x + PANEL_SIZE}" y="{y - 7}" text-anchor="end" fill="#666">'
            f"{viewport.size_m:,.0f} m across</text>",
            f'<svg x="{x}" y="{y}" width="{PANEL_SIZE}" height="{PANEL_SIZE}" font-size="9" text-anchor="middle">',
            f'<rect width="{PANEL_SIZE}" height="{PANEL_SIZE}" fill="#f7f5ec" stroke="#999"/>',
            *(_render_feature(feature, viewport) for feature in replay["features"]),
            *(
                _render_unit(unit, unit_index, frames, viewport, show_labels)
                for unit_index, unit in enumerate(replay["units"])
            ),
            "</svg>",
        ]
    )


def _render_feature(feature: dict[str, Any], viewport: Viewport) -> str:
    x, y = viewport.project_point(feature["x"], feature["y"])
    _, label_y = viewport.project_point(feature["x"], feature["y"] + feature["radius_m"])
    # The label is at the top of the circle or, if that is outside the panel, at the top of the panel.
    label_y = max(label_y, min(y, str(LABEL_SPACING), key=float), key=float)
    circle = (
        f'<circle cx="{x}" cy="{y}" r="{viewport.scale_length(feature["radius_m"])}" '
        f'fill="{FEATURE_COLOURS[feature["kind"]]}"/>'
    )
    return f'{circle}<text x="{x}" y="{label_y}" dy="-2" fill="#666" font-style="italic">{feature["kind"]}</text>'


def _render_unit(
    unit: dict[str, Any], unit_index: int, frames: list[dict[str, Any]], viewport: Viewport, show_labels: bool
) -> str:
    last_frame, colour = frames[-1], SIDE_COLOURS[unit["side"]]
    if last_frame["state"][unit_index] not in ON_FIELD_STATES:
        return ""
    x, y = viewport.project_point(last_frame["x"][unit_index], last_frame["y"][unit_index])
    width, depth = (max(float(viewport.scale_length(unit[name])), 3) for name in ("frontage_m", "depth_m"))
    block = (
        f'<g transform="translate({x} {y}) rotate({last_frame["facing"][unit_index]})" '
        f'fill="{colour}" stroke="{colour}">'
        f'<rect x="{-width / 2:.1f}" y="{-depth / 2:.1f}" width="{width:.1f}" height="{depth:.1f}" '
        f'{STATE_STYLES[last_frame["state"][unit_index]]}/><path d="M0 {-depth / 2:.1f}v-3"/></g>'
    )
    if not show_labels:
        return block
    trail_points = " ".join(
        dict.fromkeys(
            ",".join(viewport.project_point(frame["x"][unit_index], frame["y"][unit_index])) for frame in frames
        )
    )
    trail = f'<polyline points="{trail_points}" fill="none" stroke="{colour}" stroke-opacity="0.25"/>'
    offset = depth / 2 + 11 if unit["side"] == "attacker" else -depth / 2 - 5
    return f'{trail}{block}<text x="{x}" y="{y}" dy="{offset:.1f}" fill="{colour}">{escape(unit["key"])}</text>'
