"""Prints battle reports."""

from collections import Counter
from typing import Any

from cli.terminal import print_line, print_table


def print_battle_report(report: dict[str, Any], *, verbose: bool = False) -> None:
    """Print the sides, their reasons and the outcome. With `verbose`, also print each unit and the timeline."""
    names = {party["realm"]: party["name"] for party in report["realms"]}
    attackers, defenders = (", ".join(names[key] for key in report[side]) for side in ("attackers", "defenders"))
    notes = ["at sea"] * (report["forces"] == "sea") + [f"wave {report['wave']}"] * (report["wave"] > 1)
    print_line(", ".join([report["region_name"], *notes]) + f": {attackers} against {defenders}", "bold")
    for party in report["realms"]:
        print_line(f"  {party['text']}")
    print_line(f"  {report['text']}", "cyan")
    for side, totals in report["sides"].items():
        fates = Counter(unit["fate"] for unit in report["units"] if unit["side"] == side)
        fates_text = ", ".join(f"{count} {fate}" for fate, count in fates.most_common())
        print_line(f"    The {side}s lost {totals['lost']:,} of {totals['men']:,} men. Units: {fates_text}.")
    if verbose:
        fields = ("name", "realm", "side", "type", "men", "lost", "fate")
        headings = ("Unit", "Realm", "Side", "Type", ">Men", ">Lost", "Fate")
        print_table(headings, ([unit[field] for field in fields] for unit in report["units"]))
        for entry in report["timeline"]:
            print_line(f"  {entry['minute']:4}'  {entry['text']}")
    print_line()
