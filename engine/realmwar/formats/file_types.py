"""File names and types, as users' editors and spreadsheets produce them."""

from pathlib import Path, PurePath

from realmwar.core.errors import ValidationError

DOCUMENT_SUFFIXES = (".yaml", ".yml", ".json")
CSV_SUFFIXES = (".csv", ".tsv")
WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", ".numbers")
_ZIP_SIGNATURE = b"PK\x03\x04"
_EXPORT_ADVICE = "export each worksheet as 'CSV UTF-8', or write the data as YAML or JSON"
WORKBOOK_ERROR = f"is a spreadsheet workbook; {_EXPORT_ADVICE}"


def get_format_suffix(file_name: str) -> str:
    """Return the lower-case suffix, disregarding the `.txt` that text editors append to `name.yaml`."""
    path = PurePath(file_name.lower())
    return PurePath(path.stem).suffix or path.suffix if path.suffix == ".txt" else path.suffix


def get_base_name(path: Path) -> str:
    """Return the lower-case file name without its format suffix."""
    return path.name.lower().removesuffix(".txt").removesuffix(get_format_suffix(path.name))


def list_visible_entries(directory: Path) -> list[Path]:
    """Return the sorted entries of `directory`, without hidden files and spreadsheets' lock files."""
    try:
        return sorted(path for path in directory.iterdir() if not path.name.startswith((".", "~")))
    except OSError as error:
        raise ValidationError(f"cannot be read: {error.strerror}", str(directory)) from None


def reject_workbook(content: bytes, file_name: str) -> None:
    if get_format_suffix(file_name) in WORKBOOK_SUFFIXES:
        raise ValidationError(WORKBOOK_ERROR)
    if content.startswith(_ZIP_SIGNATURE):
        raise ValidationError(f"is a ZIP archive, such as a spreadsheet workbook or a Word document; {_EXPORT_ADVICE}")
