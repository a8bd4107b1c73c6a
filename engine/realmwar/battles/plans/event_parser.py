"""The parser of a plan's `events`, from text or a list of mappings to blocks of keywords with source locations."""

from dataclasses import dataclass, field
from typing import Any

from realmwar.core.errors import format_unknown_name, format_value

MAX_BLOCKS = 200
MAX_CHARACTERS = 50_000
BLOCK_KINDS = ("event_trigger", "event_logic", "event_result")


@dataclass
class EventBlock:
    kind: str
    location: str
    """The block's line or item number, as the prefix of an error message."""
    values: dict[str, str] = field(default_factory=dict)
    keyword_locations: dict[str, str] = field(default_factory=dict)

    def add_keyword(self, keyword: str, value: str, location: str) -> None:
        if keyword in self.values:
            raise ValueError(f"{location}: {keyword} is given twice in this {self.kind}")
        self.values[keyword], self.keyword_locations[keyword] = value, location

    def make_error(self, keyword: str, message: str) -> ValueError:
        """Return an error at the location of `keyword`, or of the block if it lacks that keyword."""
        return ValueError(f"{self.keyword_locations.get(keyword, self.location)}: {message}")


def parse_event_blocks(events: object) -> list[EventBlock]:
    """Parse `events`: text, a list of lines or a list of mappings. Raise ValueError if its syntax is invalid."""
    if isinstance(events, list) and all(isinstance(item, str) for item in events):
        events = "\n".join(events)
    if isinstance(events, str):
        blocks = _parse_text(events)
    elif isinstance(events, list):
        blocks = [_parse_mapping(item, f"item {number}") for number, item in enumerate(events[: MAX_BLOCKS + 1], 1)]
    else:
        raise ValueError(f"must be text or a list, not {format_value(events)}")
    if len(blocks) > MAX_BLOCKS:
        raise ValueError(f"may hold at most {MAX_BLOCKS} triggers, logic elements and results")
    return blocks


def _parse_text(text: str) -> list[EventBlock]:
    if len(text) > MAX_CHARACTERS:
        raise ValueError(f"may be at most {MAX_CHARACTERS:,} characters long")
    blocks: list[EventBlock] = []
    for line_number, line in enumerate(text.splitlines(), 1):
        if not line.isprintable() and not "".join(line.split()).isprintable():
            raise ValueError(f"line {line_number}: holds a character that cannot be printed")
        tokens = line.partition("#")[0].split()
        if not tokens:
            continue
        keyword, location = tokens[0].lower(), f"line {line_number} {format_value(' '.join(tokens))}"
        if keyword in BLOCK_KINDS and len(tokens) == 1:
            blocks.append(EventBlock(keyword, location))
        elif keyword in BLOCK_KINDS:
            raise ValueError(f"{location}: {keyword} stands on a line of its own; in YAML, begin with `events: |`")
        elif not blocks or keyword.startswith("event"):
            raise ValueError(f"{location}: {format_unknown_name('start of an event', keyword, BLOCK_KINDS)}")
        elif len(tokens) == 1:
            raise ValueError(f"{location}: a keyword needs a value after it")
        else:
            blocks[-1].add_keyword(keyword, " ".join(tokens[1:]), location)
    return blocks


def _parse_mapping(item: Any, location: str) -> EventBlock:
    """Parse one list item, inferring the block's kind from its keywords.

    Alternatively the item's first key is the kind, and the keywords are nested under that key or follow it.
    """
    if not isinstance(item, dict):
        raise ValueError(f"{location}: must be a mapping of keywords, not {format_value(item)}")
    pairs = [(str(keyword).strip().lower(), value) for keyword, value in item.items()]
    if len(pairs) == 1 and pairs[0][0] in BLOCK_KINDS:
        block = _parse_mapping(pairs[0][1], location)
        block.kind = pairs[0][0]
        return block
    if pairs and pairs[0][0] in BLOCK_KINDS and pairs[0][1] is None:
        return _parse_mapping({pairs[0][0]: dict(list(item.items())[1:])}, location)
    keywords = {keyword for keyword, _ in pairs}
    is_logic = any(keyword.startswith("input") for keyword in keywords)
    is_result = not keywords.isdisjoint({"trigger_id", "order"})
    block = EventBlock("event_result" if is_result else "event_logic" if is_logic else "event_trigger", location)
    for keyword, value in pairs:
        if isinstance(value, bool) or not isinstance(value, str | int | float):
            message = f"{format_value(keyword)} must be a word or a number, not {format_value(value)}"
            raise ValueError(f"{location}: {message}")
        block.add_keyword(keyword, str(value).strip(), location)
    return block
