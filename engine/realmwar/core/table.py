"""Column tables: frozen dataclasses whose fields are NumPy arrays of equal length."""

import dataclasses
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

IntArray = NDArray[np.int64]
FloatArray = NDArray[np.float64]
BoolArray = NDArray[np.bool_]
ObjectArray = NDArray[np.object_]
"""Strings, bytes or JSON-serializable values."""

NO_INDEX = -1
"""The null value in a column of row indices."""


@dataclasses.dataclass(frozen=True)
class Table:
    """Subclasses declare one field per column. Columns are never modified in place."""

    def get_columns(self) -> dict[str, NDArray[Any]]:
        return {name: getattr(self, name) for name in self.__dataclass_fields__}

    def __len__(self) -> int:
        return len(getattr(self, next(iter(self.__dataclass_fields__))))

    def take_rows(self, rows: IntArray | BoolArray | slice) -> Self:
        return type(self)(**{name: column[rows] for name, column in self.get_columns().items()})

    def replace_columns(self, **columns: NDArray[Any]) -> Self:
        return dataclasses.replace(self, **columns)

    def replace_rows(self, rows: IntArray | BoolArray, **values: Any) -> Self:
        """Return a copy in which `rows` of each column named in `values` are set to that value."""
        columns = {name: getattr(self, name).copy() for name in values}
        for name, column in columns.items():
            column[rows] = values[name]
        return self.replace_columns(**columns)

    @classmethod
    def make_empty(cls) -> Self:
        dtypes: dict[object, type] = {
            IntArray: np.int64,
            FloatArray: np.float64,
            BoolArray: np.bool_,
            ObjectArray: np.object_,
        }
        return cls(**{field.name: np.empty(0, dtypes[field.type]) for field in dataclasses.fields(cls)})

    @classmethod
    def concatenate_rows(cls, tables: Sequence[Self]) -> Self:
        """Return the rows of all `tables` in order. `tables` must not be empty."""
        return cls(
            **{name: np.concatenate([getattr(table, name) for table in tables]) for name in tables[0].get_columns()}
        )


def build_records(dtype: np.dtype[Any], row_count: int, columns: Mapping[str, Any]) -> Any:
    """Return a structured array of `dtype`, with each field filled from the array or scalar `columns[name]`."""
    records = np.empty(row_count, dtype)
    for name in dtype.names or ():
        records[name] = columns[name]
    return records


def to_int_array(values: Iterable[Any]) -> IntArray:
    return np.fromiter(values, np.int64)


def to_float_array(values: Iterable[Any]) -> FloatArray:
    """Convert `values` to float64, with None as NaN."""
    return np.array(list(values), np.float64)


def to_bool_array(values: Iterable[Any]) -> BoolArray:
    return np.fromiter(values, np.bool_)


def to_object_array(values: Iterable[Any]) -> ObjectArray:
    return np.fromiter(values, np.object_)
