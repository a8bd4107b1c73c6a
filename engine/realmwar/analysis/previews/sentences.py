"""Formats the sentences of a preview."""

from collections.abc import Iterator
from typing import Any

from realmwar.analysis.previews.schemas import PreviewAssumptions, PreviewRequest
from realmwar.core.table import BoolArray
from realmwar.diplomacy.reasons import format_name_list
from realmwar.turns.fog import FoggedWorld

JsonObject = dict[str, Any]

MAX_LISTED_NAMES = 4


def format_region_summary(fogged_world: FoggedWorld, row: int, before: JsonObject | None, after: JsonObject) -> str:
    """Summarize the region at index `row`. `before` is None if the proposed change makes no difference there."""
    realms, regions = fogged_world.world.realms, fogged_world.world.regions
    names = {realm["realm"]: realm["name"] for realm in after["realms"]} | {realms.key[fogged_world.realm]: "you"}
    is_unobserved = not (fogged_world.visible_regions[row] or after["confrontations"])
    text = "you have no word of the forces there." if is_unobserved else _format_outlook(after, names)
    baseline_text = f" Without the change, {_format_outlook(before, names)}" if before else ""
    return f"At {regions.name[row] or regions.key[row]}, {text}{baseline_text}"


def _format_outlook(outlook: JsonObject, names: dict[str, str]) -> str:
    def format_confrontation(confrontation: JsonObject) -> str:
        attackers, defenders = (
            format_name_list([names[key] for key in confrontation[side]], MAX_LISTED_NAMES)
            for side in ("attackers", "defenders")
        )
        sides_text = f"{attackers} would attack {defenders}{' at sea' if confrontation['forces'] == 'sea' else ''}"
        return f"{sides_text}: {_format_own_odds(confrontation['yours'])}" if confrontation["yours"] else sides_text

    return (
        "; ".join(map(format_confrontation, outlook["confrontations"])) + "."
        if outlook["confrontations"]
        else "nobody would fight."
    )


def _format_own_odds(own_odds: JsonObject) -> str:
    chances = own_odds["chance"], own_odds["chance_if_weaker"], own_odds["chance_if_stronger"]
    lowest, expected, highest = (f"{chance:.0%}" for chance in (min(chances), own_odds["chance"], max(chances)))
    range_text = "" if lowest == highest else f" ({lowest} to {highest} if your estimate is off)"
    win_text = "would not win," if highest == "0%" else f"would win {expected} of the time{range_text},"
    return f"your side {win_text} and would lose about {own_odds['loss']:.0%} of its men"


def describe_assumptions(
    fogged_world: FoggedWorld, request: PreviewRequest, unmatched_indices: list[int], previewed_regions: BoolArray
) -> Iterator[str]:
    """Yield a sentence for each assumption behind the preview of the regions in the mask `previewed_regions`.

    `unmatched_indices` are the entries of `request.suppose.forces` that match no visible unit.
    """
    qualifier = "" if request.suppose == PreviewAssumptions() else ", except as you suppose"
    yield f"Other realms' stances are normal{qualifier}."
    yield "Their numbers are estimates, their troops are ordinary for their type, and they follow no battle plan."
    yield f"Nobody moves and other realms change no relation{qualifier}. Only each region's first battles are shown."
    if len(
        totals_only_regions := fogged_world.world.regions.take_rows(
            fogged_world.totals_only_regions & previewed_regions
        )
    ):
        name_list = format_name_list(
            sorted(name or key for key, name in zip(totals_only_regions.key, totals_only_regions.name, strict=True)),
            MAX_LISTED_NAMES,
        )
        yield f"You have too few men at {name_list} to make out units, so each foreign force counts as common troops."
    for row in unmatched_indices:
        yield f"suppose.forces[{row}] fits no unit that you can see there, and changes nothing."
