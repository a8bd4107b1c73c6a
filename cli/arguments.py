"""Command-line arguments that several commands take."""

import argparse
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NoReturn

from realmwar.core.escaping import escape_line
from realmwar.formats.shipped import list_shipped_worlds


class EscapingArgumentParser(argparse.ArgumentParser):
    """Escapes control characters in error messages, which quote arguments such as file names from a shell glob."""

    def error(self, message: str) -> NoReturn:
        super().error(escape_line(message))


def has_help_option(arguments: Sequence[str]) -> bool:
    return "-h" in arguments or "--help" in arguments


def make_integer_parser(minimum: int, maximum: int) -> Callable[[str], int]:
    """Return an argparse `type` that accepts the integers from `minimum` to `maximum`, inclusive."""

    def parse_integer(text: str) -> int:
        try:
            if minimum <= (number := int(text)) <= maximum:
                return number
        except ValueError:
            pass
        raise argparse.ArgumentTypeError(f"must be a whole number from {minimum:,} to {maximum:,}, not {text!r}")

    return parse_integer


parse_positive_integer = make_integer_parser(1, 2**31 - 1)
"""Accepts 1 to the maximum of a 32-bit database column, such as a turn number."""


def add_json_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print one JSON document")


def add_seed_option(parser: argparse.ArgumentParser, default: int | None = 0) -> None:
    default_label = "random" if default is None else default
    parser.add_argument("--seed", type=int, default=default, help=f"fixes the dice; default {default_label}")


def add_world_argument(parser: argparse.ArgumentParser) -> None:
    help_text = f"a world file, a folder of CSV files, or a shipped world: {', '.join(list_shipped_worlds())}"
    parser.add_argument("world", type=Path, metavar="WORLD", help=help_text)
