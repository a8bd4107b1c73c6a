"""Record arrays, built from the classes that describe their rows. Fields are always filled by name."""

from collections.abc import Iterator, Mapping, Sequence, Set
from functools import cache
from operator import itemgetter
from typing import Annotated, Any, Protocol, Self, TypeVar, overload

import numpy as np
from numpy.typing import NDArray

Index = Annotated[int, "unsigned"]
"""An unsigned index, for which compiled code needs no test for a negative value."""
BlockIndices = NDArray[np.uint32]

Row = TypeVar("Row", covariant=True)


class RecordArray(Protocol[Row]):
    """The static type of a record array whose rows have the fields of `Row`."""

    def __len__(self) -> int: ...
    def __iter__(self) -> Iterator[Row]: ...
    @overload
    def __getitem__(self, index: int, /) -> Row: ...
    @overload
    def __getitem__(self, indices: slice, /) -> Self: ...


@cache
def get_record_dtype(record_type: type) -> np.dtype[Any]:
    """Return the aligned dtype that has a field for each annotation of `record_type`."""
    dtypes = {int: np.int64, Index: np.uint32, float: np.float64, bool: np.bool_}
    fields = [(name, dtypes[annotation]) for name, annotation in record_type.__annotations__.items()]
    return np.dtype((np.record, np.dtype(fields, align=True)))


def allocate_records(record_type: type, row_count: int) -> Any:
    """Return `row_count` zeroed rows of `record_type`, as working space for the kernel."""
    return np.zeros(row_count, get_record_dtype(record_type)).view(np.recarray)


def build_from_columns(record_type: type, row_count: int, **columns: Any) -> Any:
    """Return `row_count` rows of `record_type`, each field from the array or scalar of its name in `columns`.

    A field with a default may be omitted. Raise TypeError if another is missing, or if a name is unknown.
    """
    columns = _get_nonzero_defaults(record_type) | columns
    _check_field_names(record_type, columns.keys())
    records = np.zeros(row_count, get_record_dtype(record_type))
    for name, column in columns.items():
        records[name] = column
    return records.view(np.recarray)


def build_from_rows(record_type: type, rows: Sequence[Mapping[str, Any]]) -> Any:
    """Return a row of `record_type` for each mapping in `rows`, with the same checks as `build_from_columns`."""
    fields = record_type.__annotations__
    get_values, values = itemgetter(*fields), []
    for row in rows:
        if row.keys() == fields.keys():
            values.append(get_values(row))
        else:
            _check_field_names(record_type, row.keys())
            values.append(get_values({**vars(record_type), **row}))
    return np.array(values, get_record_dtype(record_type)).view(np.recarray)


@cache
def _get_nonzero_defaults(record_type: type) -> dict[str, Any]:
    return {name: value for name in record_type.__annotations__ if (value := vars(record_type).get(name))}


@cache
def _get_required_fields(record_type: type) -> frozenset[str]:
    return frozenset(record_type.__annotations__.keys() - vars(record_type).keys())


def _check_field_names(record_type: type, names: Set[str]) -> None:
    if unknown := names - record_type.__annotations__.keys():
        raise TypeError(f"{record_type.__name__} has no fields {sorted(unknown)}")
    if missing := _get_required_fields(record_type).difference(names):
        raise TypeError(f"{record_type.__name__} is missing the fields {sorted(missing)}")
