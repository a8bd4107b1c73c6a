"""Reads a world from a file, or from a directory with `world.yaml` and a CSV file for any of its lists."""

import difflib
from pathlib import Path

from realmwar.core.errors import ValidationError, format_unknown_name
from realmwar.formats.documents import Document, read_document
from realmwar.formats.file_types import (
    CSV_SUFFIXES,
    DOCUMENT_SUFFIXES,
    WORKBOOK_ERROR,
    WORKBOOK_SUFFIXES,
    get_base_name,
    get_format_suffix,
    list_visible_entries,
)
from realmwar.formats.world_files.schema import SECTION_SCHEMAS

MAIN_FILE_STEM = "world"
EXPECTED_FILE_NAMES = {MAIN_FILE_STEM: "world.yaml"} | {section: f"{section}.csv" for section in SECTION_SCHEMAS}
_DATA_SUFFIXES = (*CSV_SUFFIXES, *DOCUMENT_SUFFIXES, *WORKBOOK_SUFFIXES, ".txt", "")
_MIN_NAME_SIMILARITY = 0.8


def read_world_document(path: Path) -> Document:
    if get_format_suffix(path.name) in CSV_SUFFIXES and not path.is_dir():
        raise ValidationError("is one list of a world; give the folder that holds it", str(path))
    return _read_directory(path) if path.is_dir() else read_document(path)


def _read_directory(directory: Path) -> Document:
    # Imported here, so that commands on a single file start without the CSV parser.
    from realmwar.formats.csv_reader import read_csv_table

    files, ignored_paths = _classify_entries(directory)
    main_path = files.get(MAIN_FILE_STEM)
    document = read_document(main_path) if main_path else Document({})
    if not isinstance(document.data, dict):
        return document
    for path in ignored_paths:
        _reject_unreadable_section_file(path, {*files, *(section for section, value in document.data.items() if value)})
        document.notices.append(f"{path}: ignored, because it is neither world.yaml nor the CSV file of a list")
    if not files:
        raise ValidationError(f"holds none of {', '.join(EXPECTED_FILE_NAMES.values())}", str(directory))
    main_name = main_path.name if main_path else ""
    document.source = str(directory)
    document.files = dict.fromkeys(document.data, main_name)
    files.pop(MAIN_FILE_STEM, None)
    for section, path in files.items():
        if document.data.get(section):
            raise ValidationError(f"repeats what {main_name} gives; keep one of the two", str(path))
        table = read_csv_table(path, SECTION_SCHEMAS[section])
        document.data[section], document.files[section] = table.entries, path.name
        document.lines |= {(id(table.entries), row): line for row, line in enumerate(table.lines)}
        document.notices += [f"{path}: ignored the unknown column {column!r}" for column in table.ignored_columns]
        document.notices += [f"{path}: ignored line {line}, which is above the header" for line in table.title_lines]
    return document


def _classify_entries(directory: Path) -> tuple[dict[str, Path], list[Path]]:
    """Return the files to read, by section name or `MAIN_FILE_STEM`, and the other entries."""
    files: dict[str, Path] = {}
    ignored_paths = []
    for path in list_visible_entries(directory):
        name, suffix = get_base_name(path), get_format_suffix(path.name)
        if (name in SECTION_SCHEMAS and suffix in CSV_SUFFIXES) or (
            name == MAIN_FILE_STEM and suffix in DOCUMENT_SUFFIXES
        ):
            if files.setdefault(name, path) != path:
                message = f"holds both {files[name].name} and {path.name}; keep one of the two"
                raise ValidationError(message, str(directory))
        elif path.suffix.lower() == ".csv":
            raise ValidationError(format_unknown_name("file", path.name, EXPECTED_FILE_NAMES.values()), str(directory))
        else:
            ignored_paths.append(path)
    return files, ignored_paths


def _reject_unreadable_section_file(path: Path, present_sections: set[str]) -> None:
    """Raise if `path` is a data file named after a section that no readable file provides."""
    suffix = get_format_suffix(path.name)
    sections = difflib.get_close_matches(get_base_name(path), EXPECTED_FILE_NAMES, 1, _MIN_NAME_SIMILARITY)
    if not sections or sections[0] in present_sections or suffix not in _DATA_SUFFIXES or path.is_dir():
        return
    if suffix not in WORKBOOK_SUFFIXES:
        message = f"is not a supported file; save it as {EXPECTED_FILE_NAMES[sections[0]]}, or move it elsewhere"
        raise ValidationError(message, str(path))
    # A workbook named `world` beside CSV files is their source.
    if sections[0] != MAIN_FILE_STEM or not present_sections:
        raise ValidationError(WORKBOOK_ERROR, str(path))
