"""Escaping of characters that a terminal would interpret instead of display."""

import re

# C0 controls except tab, DEL, C1 controls, line separators, bidirectional overrides and surrogates.
_CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def escape_line(text: str) -> str:
    """Replace each control character in `text`, newlines included, with its backslash escape."""
    return _CONTROL_CHARACTER.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def escape_lines(text: str) -> str:
    """Like `escape_line`, but keep newlines."""
    return "\n".join(map(escape_line, text.split("\n")))
