"""Parses YAML and JSON files into plain data, and records the line of each YAML entry.

YAML's implicit typing would turn the keys `no` and `007` into False and 7. So every YAML scalar stays a string, and the
schema that reads it determines its type.
"""

import json
import math
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from realmwar.core.errors import ValidationError, ValidationIssue, format_value
from realmwar.core.integers import AMBIGUOUS_NUMBER_PATTERN
from realmwar.formats.file_types import get_format_suffix, reject_workbook

MAX_BYTES = 512 * 2**20
MAX_DEPTH = 64
JSON_TAG = "!json"
"""Marks a scalar that contains JSON text."""
TYPED_SCALAR_PATTERN = re.compile(
    r"(true|false|True|False|TRUE|FALSE|-?(0|[1-9][0-9]{0,4299})(\.[0-9]+)?([eE][-+]?[0-9]{1,3})?)\Z"
)
_NULL_SCALARS = ("", "~", "null", "Null", "NULL")
_STRING_TAG = "tag:yaml.org,2002:str"
_MERGE_KEY = "<<"

# The size of a YAML node is its character count plus a fixed overhead. The total size that aliases may repeat grows
# with the length of the file, up to a maximum.
_NODE_OVERHEAD = 10
_BASE_ALIAS_LIMIT = 10_000_000
_ALIAS_LIMIT_PER_BYTE = 100
_MAX_ALIAS_LIMIT = 100_000_000


class BareScalar(str):
    """Unquoted YAML text that has the syntax of a number or a boolean."""

    __slots__ = ()


def resolve_bare_scalars(value: Any) -> Any:
    """Convert each `BareScalar` in `value` to a number or a boolean. One that overflows a float stays a string."""
    # `map` uses one stack frame per level, and a comprehension two.
    if isinstance(value, dict):
        return dict(zip(map(str, value), map(resolve_bare_scalars, value.values()), strict=True))
    if isinstance(value, list):
        return list(map(resolve_bare_scalars, value))
    if not isinstance(value, BareScalar):
        return value
    resolved = json.loads(value.lower())
    return str(value) if resolved in (math.inf, -math.inf) else resolved


@dataclass
class Document:
    """Parsed data, with the location of each part for error messages. `source` names the file or directory."""

    data: Any
    source: str = ""
    lines: dict[tuple[int, str | int], int] = field(default_factory=dict)
    """The line of each entry, by its container's id and its name or index."""
    files: dict[str | int, str] = field(default_factory=dict)
    """For a directory: the name of the file that each section came from."""
    notices: list[str] = field(default_factory=list)
    """One message for each file or column that was ignored."""

    @contextmanager
    def add_error_locations(self) -> Iterator[None]:
        """Add the file, the line and the item's key to each issue of a `ValidationError` raised in the block."""
        try:
            yield
        except ValidationError as error:
            raise ValidationError([self._locate_issue(issue) for issue in error.issues], self.source) from None

    def _locate_issue(self, issue: ValidationIssue) -> ValidationIssue:
        value, line, key = self.data, None, None
        for step in issue.path:
            line = self.lines.get((id(value), step), line)
            try:
                value = value[step]
            except (LookupError, TypeError):
                break
            key = value.get("key", key) if isinstance(value, dict) else key
        file_name = self.files.get(issue.path[0], "") if issue.path else ""
        hints = [
            line and f"{file_name} line {line}".lstrip(),
            isinstance(key, str | int) and f"key {format_value(key)}",
            issue.hint,
        ]
        return replace(issue, hint=", ".join(hint for hint in hints if hint))


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            content = b"" if path.stat().st_size > MAX_BYTES else file.read(MAX_BYTES)
            if file.read(1):
                raise ValidationError(f"is over the limit of {MAX_BYTES >> 20} MB")
            return content
    except OSError as error:
        raise ValidationError(f"cannot be read: {error.strerror}") from None


def read_document(path: Path) -> Document:
    """Parse the file at `path` as JSON if it is named *.json, and otherwise as YAML."""
    with Document(None, str(path)).add_error_locations():
        content = read_bytes(path)
    return parse_document(content, str(path))


def parse_document(content: bytes, name: str) -> Document:
    document = Document(None, name)
    with document.add_error_locations():
        reject_workbook(content, name)
        is_json = get_format_suffix(name) == ".json"
        document.data = parse_json(content, _parse_file_float) if is_json else _parse_yaml(content, document)
        if document.data is None:
            raise ValidationError("is empty")
    return document


def _parse_file_float(text: str) -> float | BareScalar:
    """Keep `2.000` as text, so that an integer field can reject it as ambiguous."""
    return BareScalar(text) if text.endswith(".000") and AMBIGUOUS_NUMBER_PATTERN.fullmatch(text) else float(text)


def parse_json(content: bytes, parse_float: Callable[[str], object] = float) -> Any:
    try:
        return json.loads(content, object_pairs_hook=_build_unique_mapping, parse_float=parse_float)
    except json.JSONDecodeError as error:
        is_extension = error.doc.startswith(("}", "]", "//", "/*", "#"), error.pos)
        hint = "; JSON allows no trailing comma and no comment" if is_extension else ""
        raise _make_line_error(error.lineno, f"is not valid JSON: {error.msg}{hint}") from None
    except ValidationError:
        raise
    except (ValueError, RecursionError) as error:
        raise ValidationError(f"is not valid JSON in UTF-8: {error}") from None


def _build_unique_mapping(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    mapping = dict(pairs)
    if len(mapping) < len(pairs):
        seen_names = set()
        for name, _ in pairs:
            if name in seen_names:
                key_text = f" for {format_value(mapping['key'])}" if "key" in mapping else ""
                raise ValidationError(f"the field {format_value(name)} is given twice{key_text}")
            seen_names.add(name)
    return mapping


def _make_line_error(line: int, message: str) -> ValidationError:
    return ValidationError([ValidationIssue((), message, f"line {line}")])


def _parse_yaml(content: bytes, document: Document) -> Any:
    alias_limit = min(_BASE_ALIAS_LIMIT + _ALIAS_LIMIT_PER_BYTE * len(content), _MAX_ALIAS_LIMIT)
    try:
        return _YamlDataBuilder(yaml.parse(content, yaml.CBaseLoader), document, alias_limit).build_document()
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark or error.context_mark
        message = f"is not valid YAML: {error.problem} {error.context or ''}".rstrip()
        line = mark.line + 1 if mark else 1
        raise _make_line_error(line, message + _describe_invalid_whitespace(content, line)) from None
    except yaml.reader.ReaderError as error:
        message = f"is not UTF-8 text ({error.reason}); save it as UTF-8"
        raise _make_line_error(content.count(b"\n", 0, error.position) + 1, message) from None


def _describe_invalid_whitespace(content: bytes, error_line: int) -> str:
    """Return a hint about invisible characters that can explain a syntax error at `error_line`, or an empty string."""
    lines = content.splitlines()[:error_line]
    if re.match(rb" *\t", b"".join(lines[error_line - 1 :])):
        return "; indent with spaces, not tabs"
    for line_number, line in enumerate(lines, 1):
        if re.search(rb"^[ -]*\xc2\xa0|:\xc2\xa0", line):
            return f"; line {line_number} has a no-break space where YAML needs an ordinary space"
    return ""


class _Anchor(NamedTuple):
    value: Any
    size: int
    height: int
    """The number of levels of lists and mappings in `value`."""


class _YamlDataBuilder:
    """Builds data from YAML parser events, with limits on nesting depth and on alias expansion."""

    def __init__(self, events: Iterator[Any], document: Document, alias_limit: int) -> None:
        self.events, self.lines, self.alias_limit = events, document.lines, alias_limit
        self.anchors: dict[str, _Anchor] = {}
        self.total_size = self.aliased_size = 0
        self.deepest_level = 0
        """The greatest depth reached so far inside the innermost anchored node."""

    def build_document(self) -> Any:
        data = None
        for event in self.events:
            if isinstance(event, yaml.NodeEvent) and (value := self._build_value(event, 0)) is not None:
                if data is not None:
                    raise _make_event_error(event, "a second document starts here; keep one per file")
                data = value
        return data

    def _build_value(self, event: Any, depth: int) -> Any:
        if isinstance(event, yaml.AliasEvent):
            return self._expand_alias(event, depth)
        if not event.anchor:
            return self._build_node(event, depth)
        size_before, outer_deepest_level, self.deepest_level = self.total_size, self.deepest_level, depth
        value = self._build_node(event, depth)
        self.anchors[event.anchor] = _Anchor(value, self.total_size - size_before, self.deepest_level - depth)
        self.deepest_level = max(self.deepest_level, outer_deepest_level)
        return value

    def _build_node(self, event: Any, depth: int) -> Any:
        if not isinstance(event, yaml.ScalarEvent):
            self.total_size += _NODE_OVERHEAD
            self._record_depth(event, depth + 1)
            return (
                self._build_list(depth + 1)
                if isinstance(event, yaml.SequenceStartEvent)
                else self._build_mapping(depth + 1)
            )
        if event.tag == JSON_TAG:
            # Any character of JSON text can begin a node.
            self.total_size += _NODE_OVERHEAD * len(event.value)
            return _parse_json_scalar(event)
        self.total_size += _NODE_OVERHEAD + len(event.value)
        return event.value if event.style or event.tag == _STRING_TAG else _parse_unquoted_scalar(event.value)

    def _expand_alias(self, event: Any, depth: int) -> Any:
        if event.anchor not in self.anchors:
            raise _make_event_error(event, f"no anchor {format_value(event.anchor)} stands before this alias")
        anchor = self.anchors[event.anchor]
        self.total_size += anchor.size
        self.aliased_size += anchor.size
        if self.aliased_size > self.alias_limit:
            raise _make_event_error(event, f"aliases repeat more than {self.alias_limit // 10**6} MB of data")
        self._record_depth(event, depth + anchor.height)
        return anchor.value

    def _record_depth(self, event: Any, depth: int) -> None:
        if depth > MAX_DEPTH:
            raise _make_event_error(event, f"is nested more than {MAX_DEPTH} deep")
        self.deepest_level = max(self.deepest_level, depth)

    def _build_list(self, depth: int) -> list[Any]:
        items: list[Any] = []
        while not isinstance(event := next(self.events), yaml.SequenceEndEvent):
            self.lines[id(items), len(items)] = _get_line_number(event)
            items.append(self._build_value(event, depth))
        return items

    def _build_mapping(self, depth: int) -> dict[str, Any]:
        mapping: dict[str, Any] = {}
        first_line, has_merge_key = None, False
        while not isinstance(event := next(self.events), yaml.MappingEndEvent):
            if not isinstance(event, yaml.ScalarEvent):
                raise _make_event_error(event, "the name of a field must be plain text")
            if event.value in mapping:
                raise _make_event_error(event, f"the field {format_value(event.value)} is given twice")
            line = _get_line_number(event)
            if line != first_line:
                self.lines[id(mapping), event.value] = line
                first_line = first_line or line
            self.total_size += _NODE_OVERHEAD + len(event.value)
            mapping[event.value] = self._build_value(next(self.events), depth)
            # A quoted '<<' is an ordinary key.
            if event.value == _MERGE_KEY and not event.style:
                has_merge_key = True
                if not all(isinstance(merged_value, dict) for merged_value in _wrap_in_list(mapping[_MERGE_KEY])):
                    raise _make_event_error(event, "'<<' takes a mapping or a list of mappings")
        for inherited in _wrap_in_list(mapping.pop(_MERGE_KEY)) if has_merge_key else ():
            mapping |= inherited | mapping
        return mapping


def _parse_json_scalar(event: Any) -> Any:
    try:
        return parse_json(event.value.encode())
    except ValidationError as error:
        raise _make_event_error(event, error.issues[0].message) from None


def _parse_unquoted_scalar(text: str) -> str | None:
    if text in _NULL_SCALARS:
        return None
    return BareScalar(text) if TYPED_SCALAR_PATTERN.match(text) else text


def _wrap_in_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _get_line_number(event: Any) -> int:
    return int(event.start_mark.line) + 1


def _make_event_error(event: Any, message: str) -> ValidationError:
    return _make_line_error(_get_line_number(event), message)
