"""Finds and parses the files behind the SHEET arguments of `realmwar orders`."""

from collections.abc import Collection, Sequence
from pathlib import Path

from realmwar.core.errors import ValidationError, ValidationIssue
from realmwar.core.escaping import escape_line
from realmwar.formats.documents import Document, read_document
from realmwar.formats.file_types import DOCUMENT_SUFFIXES, get_base_name, get_format_suffix, list_visible_entries

_SUFFIX_LIST = ", ".join(DOCUMENT_SUFFIXES)


def read_order_sheets(arguments: Sequence[Path], realm_keys: Collection[str]) -> tuple[list[Document], list[str]]:
    """Return the parsed sheets, and a notice for each ignored directory entry."""
    sheet_paths: dict[Path, Path] = {}
    other_paths: list[Path] = []
    for argument in arguments:
        sheets, ignored_entries = _classify_entries(argument) if argument.is_dir() else ([argument], [])
        sheet_paths |= {path.resolve(): path for path in sheets}
        other_paths += ignored_entries
    documents = [read_document(path) for path in sheet_paths.values()]
    ignored_paths = [path for path in dict.fromkeys(other_paths) if path.resolve() not in sheet_paths]
    _reject_unreadable_sheets(ignored_paths, documents, realm_keys)
    reason = f"ignored, because it is not an order sheet ({_SUFFIX_LIST})"
    return documents, [escape_line(f"{path}: {reason}") for path in ignored_paths]


def _classify_entries(directory: Path) -> tuple[list[Path], list[Path]]:
    """Return the order sheets in `directory`, and its other entries."""
    entries = list_visible_entries(directory)
    sheets = [path for path in entries if get_format_suffix(path.name) in DOCUMENT_SUFFIXES]
    if not sheets:
        entries_text = f", only {', '.join(path.name for path in entries)}" if entries else ""
        raise ValidationError(f"holds no order sheet ({_SUFFIX_LIST}){entries_text}", str(directory))
    return sheets, [path for path in entries if path not in sheets]


def _reject_unreadable_sheets(
    ignored_paths: list[Path], documents: list[Document], realm_keys: Collection[str]
) -> None:
    """Raise if an ignored entry is named after a realm for which no sheet was read."""
    realms_without_sheet = {key.lower() for key in realm_keys} - {
        str(document.data.get("realm")).strip().lower() for document in documents if isinstance(document.data, dict)
    }
    message = f"is named after a realm that has no sheet; save it as an order sheet ({_SUFFIX_LIST}), or remove it"
    paths = [path for path in ignored_paths if get_base_name(path) in realms_without_sheet]
    if paths:
        raise ValidationError([ValidationIssue((), f"{path}: {message}") for path in paths])
