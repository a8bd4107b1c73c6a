"""The summaries that `realmwar game` and `realmwar demo` print."""

from cli.display import print_battle_report
from cli.terminal import print_line
from realms.models import Game
from realmwar.core.text import format_count
from realmwar.turns.world import World


def format_world_size(world: World) -> str:
    """Return a text such as "2 realms, 1 region, 5 units"."""
    row_counts = {"realm": len(world.realms), "region": len(world.regions), "unit": len(world.units)}
    return ", ".join(format_count(row_count, noun) for noun, row_count in row_counts.items())


def print_turn_summary(game: Game, turn_number: int, *, detailed: bool = False) -> None:
    """Print a turn's battles, sieges and conquests, without fog of war. `detailed` adds units and timelines."""
    battles = game.battles.filter(turn=turn_number).order_by("pk")
    report = game.turn_reports.filter(turn=turn_number).first()
    report_data = report.load_data() if report else None
    date_suffix = f" ({report_data.date_label})" if report_data else ""
    print_line(f"Turn {turn_number}{date_suffix}: {format_count(battles.count(), 'battle')}\n", "bold magenta")
    for battle in battles.iterator():
        print_battle_report(battle.load_report().build_document(), verbose=detailed)
    if report_data and (headlines := report_data.build_headlines()):
        print_line("Sieges and conquests", "bold")
        print_line("".join(f"  {line}\n" for line in headlines))
