"""Text, table and JSON output. Users' text is never interpreted as markup or as terminal control codes.

Rich is imported only when needed.
"""

import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import TYPE_CHECKING, Literal

import orjson

from realmwar.core.escaping import escape_line, escape_lines

if TYPE_CHECKING:
    from rich.console import Console

PIPED_OUTPUT_WIDTH = 160
# The characters that `escape_line` replaces and orjson writes unescaped.
_RAW_JSON_CONTROL = re.compile(r"[\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def print_json(document: object) -> None:
    text = orjson.dumps(document, option=orjson.OPT_APPEND_NEWLINE).decode()
    sys.stdout.write(_RAW_JSON_CONTROL.sub(lambda match: f"\\u{ord(match[0]):04x}", text))


def print_error(text: str) -> None:
    print(escape_lines(text), file=sys.stderr)


def print_notices(notices: Iterable[str]) -> None:
    for notice in notices:
        print_error(f"Notice: {escape_line(notice)}")


@cache
def _get_console() -> "Console":
    from rich.console import Console

    return Console(
        markup=False, emoji=False, highlight=False, width=None if sys.stdout.isatty() else PIPED_OUTPUT_WIDTH
    )


def print_line(text: str = "", style: str = "") -> None:
    text = escape_lines(text)
    if style and sys.stdout.isatty():
        _get_console().print(text, style=style, soft_wrap=True)
    else:
        print(text)


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """A heading that starts with '>' aligns its column to the right."""
    from rich import box
    from rich.table import Table

    table = Table(box=box.SIMPLE_HEAD, show_edge=False)
    for heading in headings:
        justify: Literal["left", "right"] = "right" if heading.startswith(">") else "left"
        table.add_column(escape_line(heading.lstrip(">")), justify=justify, overflow="fold")
    for row in rows:
        table.add_row(*(f"{cell:,}" if isinstance(cell, int) else escape_line(str(cell)) for cell in row))
    _get_console().print(table)


@contextmanager
def show_progress_bar(label: str) -> Iterator[Callable[[int, int], None]]:
    """Yield a callback `(completed, total)` that updates a progress bar on standard error, if that is a terminal."""
    if not sys.stderr.isatty():
        yield lambda completed, total: None
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as progress:
        task_id = progress.add_task(label, total=None)
        yield lambda completed, total: progress.update(task_id, completed=completed, total=total)
