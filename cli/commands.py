"""The list of realmwar's commands and their argument parsing. `realmwar --help` prints it without starting Django."""

import argparse
import contextlib
import importlib
from collections.abc import Callable

from cli.arguments import EscapingArgumentParser

COMMAND_SUMMARIES = {
    "demo": "Play a few turns of the shipped world",
    "sides": "Show who would fight whom in a world file, and why",
    "odds": "Fight a world file's battles many times",
    "resolve": "Resolve one turn of a world file",
    "battle": "Study one battle from a battle file",
    "check": "List all the problems of a world file",
    "route": "Find the quickest way between two regions",
    "generate": "Print a campaign world of any size",
    "game": "Create, list and export games",
    "turn": "Resolve a game's next turn",
    "orders": "Load order sheets for a game's open turn",
    "report": "Print realms' turn reports, or dry-run the open turn",
    "player": "Give a user a realm and a token",
    "master": "Give a user a game master's token",
    "serve": "Serve the console, the API and the admin, and run schedules",
    "worker": "Run a Celery worker",
    "beat": "Keep time for the workers, and send webhooks",
    "schedule": "Show, set, pause or resume a game's schedule",
    "health": "List overdue and failed turns, with their causes",
    "verify": "Resolve stored turns again and compare digests",
    "rollback": "Return a game to an earlier turn",
    "prune": "Delete a game's old history",
    "backup": "Copy all games and accounts to a file, while they run",
    "restore": "Load a backup",
    "webhook": "Add, list and remove webhooks",
}
STANDALONE_COMMANDS = ("sides", "odds", "resolve", "battle", "check", "route", "generate")
"""The commands that need no database. Each is a module of this package, with `add_arguments(parser)` and
`run_command(options)`. The others are Django management commands."""


def format_command_list() -> str:
    return "\n".join(
        [
            "usage: realmwar COMMAND [options]\n",
            *(f"  {name:10}{summary}" for name, summary in COMMAND_SUMMARIES.items()),
            "\nEach command takes --help. Django's own commands, such as createsuperuser, work too.",
        ]
    )


def parse_command_arguments(name: str, add_arguments: Callable[..., None], arguments: list[str]) -> argparse.Namespace:
    """Parse the `arguments` that follow `realmwar NAME`. Exit after printing the help or a usage error."""
    parser = EscapingArgumentParser(prog=f"realmwar {name}", description=f"{COMMAND_SUMMARIES[name]}.")
    add_arguments(parser)
    options, unrecognized_arguments = parser.parse_known_args(arguments)
    if unrecognized_arguments:
        # An option may precede a list of positional arguments. A parser with subcommands raises TypeError here.
        with contextlib.suppress(TypeError):
            return parser.parse_intermixed_args(arguments)
        parser.error(f"unrecognized arguments: {' '.join(unrecognized_arguments)}")
    return options


def run_standalone_command(name: str, arguments: list[str]) -> None:
    module = importlib.import_module(f"cli.{name}")
    module.run_command(parse_command_arguments(name, module.add_arguments, arguments))
