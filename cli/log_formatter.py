"""A log formatter for records that may contain users' text."""

import logging

from realmwar.core.escaping import escape_line, escape_lines


class EscapingFormatter(logging.Formatter):
    """Escapes control characters. Only a traceback keeps its newlines, so a message cannot forge another record."""

    def formatMessage(self, record: logging.LogRecord) -> str:  # noqa: N802
        return escape_line(super().formatMessage(record).rstrip("\n"))

    def format(self, record: logging.LogRecord) -> str:
        return escape_lines(super().format(record))
