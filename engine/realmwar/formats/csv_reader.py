"""Parses a CSV file, as a spreadsheet saves it, into a list of entries for a schema."""

import csv
import io
import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, get_args, get_origin

from realmwar.core.errors import ValidationError, ValidationIssue, format_value
from realmwar.core.schema import Schema, is_valid_key
from realmwar.core.text import normalize_name
from realmwar.formats.csv_columns import find_similar_field, is_notes_column
from realmwar.formats.documents import parse_json, read_bytes
from realmwar.formats.file_types import reject_workbook
from realmwar.formats.numbers import NumberNotation

DELIMITERS = ",;\t|"
MAX_ROWS_ABOVE_HEADER = 30
TOTAL_ROW_LABELS = ("total", "totals", "grand_total", "sum")

CsvRow = tuple[int, list[str]]
"""A line number and the cells of the row that starts there."""


@dataclass(frozen=True)
class CsvTable:
    entries: list[dict[str, Any]]
    """Empty cells are left out, so that they take their defaults."""
    lines: list[int]
    ignored_columns: list[str]
    title_lines: list[int]
    """The line numbers of the rows above the header."""


def read_csv_table(path: Path, schema: type[Schema]) -> CsvTable:
    try:
        content = read_bytes(path)
        reject_workbook(content, path.name)
        return _parse_table(content.decode("utf-8-sig"), schema)
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise ValidationError(
            [_make_line_issue(line, "is not UTF-8 text; save it as 'CSV UTF-8'")], str(path)
        ) from None
    except ValidationError as error:
        raise ValidationError(error.issues, str(path)) from None


def _parse_table(text: str, schema: type[Schema]) -> CsvTable:
    cell_types = {field.alias or name: _get_cell_type(field.annotation) for name, field in schema.model_fields.items()}
    if not re.search(r"\w", text):
        raise ValidationError("is empty; it needs at least a header row")
    delimiter, header_index = _find_header(text, schema, cell_types)
    row_iterator = _iter_rows(text, delimiter)
    title_rows = list(itertools.islice(row_iterator, header_index))
    (line, header), *rows = row_iterator
    columns = _parse_header(line, header, cell_types)
    _reject_entries_above_header(title_rows, columns, schema)
    rows = [row for row in rows if row[1] != header]
    if delimiter == ",":
        _reject_split_numbers(rows, columns, cell_types)
    ignored_indices = [index for index, name in enumerate(columns) if name and name not in cell_types]
    if ignored_indices:
        rows = _clear_ignored_cells(rows, header, ignored_indices, delimiter)
    _reject_totals_row(rows, columns, cell_types)
    integer_cells, float_cells = (
        [
            cell
            for _, cells in rows
            for name, cell in zip(columns, cells, strict=False)
            if cell_types.get(name) is cell_type
        ]
        for cell_type in (int, float)
    )
    notation = NumberNotation.from_cells(integer_cells, float_cells, default_mark="," if delimiter == ";" else ".")
    entries, issues = [], []
    for line, cells in rows:
        try:
            entries.append(_parse_entry(columns, cells, cell_types, notation))
        except ValidationError as error:
            issues += [ValidationIssue(issue.path, issue.message, f"line {line}") for issue in error.issues]
    if issues:
        raise ValidationError(issues)
    ignored_columns = [header[index] for index in ignored_indices]
    return CsvTable(entries, [line for line, _ in rows], ignored_columns, [line for line, _ in title_rows])


def _get_cell_type(annotation: Any) -> type:
    """Return the type of a field's cells, ignoring `None` and constraints: int, float, list, dict or str."""
    origin = get_origin(annotation) or annotation
    if origin in (int, float, list, dict):
        return origin  # type: ignore[no-any-return]
    if isinstance(origin, type) and issubclass(origin, Schema):
        return dict
    return _get_cell_type(get_args(annotation)[0]) if get_args(annotation) else str


def _list_required_columns(schema: type[Schema]) -> list[str]:
    return [field.alias or name for name, field in schema.model_fields.items() if field.is_required()]


def _iter_rows(text: str, delimiter: str, *, strict: bool = True) -> Iterator[CsvRow]:
    """Yield each row that has a non-empty cell."""
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True, strict=strict)
    line = 1
    try:
        for cells in reader:
            if any(cells := [cell.strip() for cell in cells]):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise ValidationError(
            [_make_line_issue(line, f"is not valid CSV ({error}); look for a stray quotation mark")]
        ) from None


def _find_header(text: str, schema: type[Schema], cell_types: dict[str, type]) -> tuple[str, int]:
    """Return the delimiter and the row index that together match the most fields. Rows above it are titles."""
    leading_text = "".join(itertools.islice(io.StringIO(text, newline=""), 10 * MAX_ROWS_ABOVE_HEADER))
    match_count, _, _, delimiter, row_index = max(
        (
            len({normalize_name(cell) for cell in cells} & cell_types.keys()),
            -row_index,
            -delimiter_rank,
            delimiter,
            row_index,
        )
        for delimiter_rank, delimiter in enumerate(DELIMITERS)
        for row_index, (_, cells) in enumerate(
            itertools.islice(_iter_rows(leading_text, delimiter, strict=False), MAX_ROWS_ABOVE_HEADER)
        )
    )
    if not match_count:
        required_names = _list_required_columns(schema)
        raise ValidationError(
            f"has no header row; it needs one that names the columns, such as {', '.join(required_names)}"
        )
    return delimiter, row_index


def _parse_header(line: int, header: list[str], cell_types: dict[str, type]) -> list[str]:
    columns = [str(normalize_name(cell)) for cell in header]
    issues = [
        _make_line_issue(
            line,
            f"unknown column {format_value(name)}; did you mean '{field}'? To have it ignored, add 'note' to its name",
        )
        for name in columns
        if name not in cell_types and (field := find_similar_field(name, cell_types))
    ]
    duplicate_names = {name for name in columns if cell_types.get(name, list) is not list and columns.count(name) > 1}
    issues += [
        _make_line_issue(line, f"the column {format_value(name)} is given twice") for name in sorted(duplicate_names)
    ]
    if issues:
        raise ValidationError(issues)
    return columns


def _reject_entries_above_header(title_rows: list[CsvRow], columns: list[str], schema: type[Schema]) -> None:
    """Reject a row with a key in every required column, as after sorting a sheet together with its header.

    With only one required column, such a row cannot be told from a title, and is left to a notice.
    """
    required_names = set(_list_required_columns(schema))
    for line, cells in title_rows:
        filled_names = {name for name, cell in zip(columns, cells, strict=False) if is_valid_key(cell)}
        if len(required_names) > 1 and required_names <= filled_names:
            raise ValidationError([_make_line_issue(line, "is an entry above the header; move the header to the top")])


def _reject_split_numbers(rows: list[CsvRow], columns: list[str], cell_types: dict[str, type]) -> None:
    """Reject an unquoted number such as 2,050, whose second group has a leading zero and fills the next column."""
    number_indices = [index for index, name in enumerate(columns) if cell_types.get(name) in (int, float)]
    for index in number_indices:
        # A text column may hold a key such as 007.
        pattern = re.compile(r"[1-9]\d{0,2},0\d\d" if index + 1 in number_indices else r"[1-9]\d{0,2},000")
        for line, cells in rows:
            if len(cells) > index + 1 and pattern.fullmatch(number := f"{cells[index]},{cells[index + 1]}"):
                message = f"'{number}' is either one number or two cells; write it without the comma or the zero"
                raise ValidationError([_make_line_issue(line, message)])


def _clear_ignored_cells(
    rows: list[CsvRow], header: list[str], ignored_indices: list[int], delimiter: str
) -> list[CsvRow]:
    """Empty the cells at `ignored_indices`, and return the rows that still have data.

    An unquoted delimiter would shift part of a value into an ignored column, so signs of one are errors.
    """
    advice = "a cell that holds the delimiter needs quotes"
    notes_indices = [
        index for index in ignored_indices if index and delimiter == "," and is_notes_column(header[index])
    ]
    for line, cells in rows:
        if len(cells) > len(header):
            raise ValidationError(
                [_make_line_issue(line, f"has {len(cells)} cells, and the header {len(header)}; {advice}")]
            )
        for index in notes_indices:
            if re.fullmatch(r"\d{1,3},\d{3}", number := ",".join(cells[index - 1 : index + 1])):
                raise ValidationError(
                    [_make_line_issue(line, f"'{number}' is either one number or a number and a note; {advice}")]
                )
        for index in ignored_indices:
            if index < len(cells):
                cells[index] = ""
    return [(line, cells) for line, cells in rows if any(cells)]


def _reject_totals_row(rows: list[CsvRow], columns: list[str], cell_types: dict[str, type]) -> None:
    """Reject a last row of totals, which would otherwise be read as an entry with the key 'Total'."""
    for line, cells in rows[1:][-1:]:
        texts = [
            cell
            for name, cell in zip(columns, cells, strict=False)
            if cell and cell_types.get(name) not in (int, float)
        ]
        if len(texts) == 1 and normalize_name(texts[0].rstrip(":")) in TOTAL_ROW_LABELS:
            advice = "delete it or, if it is an entry like the others, move it up"
            raise ValidationError(
                [_make_line_issue(line, f"{format_value(texts[0])} looks like a row of totals; {advice}")]
            )


def _parse_entry(
    columns: list[str], cells: list[str], cell_types: dict[str, type], notation: NumberNotation
) -> dict[str, Any]:
    entry: dict[str, Any] = {}
    for name, cell in itertools.zip_longest(columns, cells, fillvalue=""):
        if not cell:
            continue
        if not name:
            raise ValidationError(
                f"{format_value(cell)} stands under no heading; a cell that holds the delimiter needs quotes"
            )
        try:
            value = _parse_cell(cell, cell_types[name], notation)
        except ValidationError as error:
            raise ValidationError([ValidationIssue((name,), error.issues[0].message)]) from None
        entry[name] = entry[name] + value if name in entry else value
    return entry


def _parse_cell(cell: str, cell_type: type, notation: NumberNotation) -> Any:
    if cell_type is list:
        return re.findall(r"""[^\s,;|/\[\]"']+""", cell)
    if cell_type is dict:
        return parse_json(cell.encode())
    return cell if cell_type is str else notation.normalize_number(cell, is_integer=cell_type is int)


def _make_line_issue(line: int, message: str) -> ValidationIssue:
    return ValidationIssue((), message, f"line {line}")
