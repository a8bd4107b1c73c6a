"""Parses numbers as spreadsheets write them, with a decimal point or comma and any thousands separator."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal

from realmwar.core.errors import ValidationError, format_value

_ASCII_MINUS_TABLE = str.maketrans({"\N{MINUS SIGN}": "-"})
_GROUPED_PATTERN = re.compile(r"[-+]?[1-9]\d{0,2}([.,'\u2019\s])\d{3}(?:\1\d{3})*(?:(?!\1)([.,])\d+)?")
_DECIMAL_PATTERN = re.compile(r"[-+]?\d*([.,])\d+(?:[eE][-+]?\d+)?")
_SCIENTIFIC_PATTERN = re.compile(r"[-+]?[0-9]{1,20}(?:\.[0-9]{1,20})?[eE][-+]?[0-9]{1,2}")
_OTHER_MARK = {".": ",", ",": "."}


@dataclass(frozen=True)
class NumberNotation:
    """The number format of one file. It matters only for an ambiguous number such as 1,200."""

    decimal_mark: str
    is_certain: bool
    integers_have_decimals: bool
    """Whether an integer column has an unambiguous value with three decimals, such as 2000.000."""

    @classmethod
    def from_cells(
        cls, integer_cells: Iterable[str], float_cells: Iterable[str], default_mark: str
    ) -> "NumberNotation":
        """Use the decimal mark that the cells prove, or `default_mark` if they prove none or both."""
        integer_texts = {text.translate(_ASCII_MINUS_TABLE) for text in set(integer_cells)}
        marks = {
            _infer_decimal_mark(text.translate(_ASCII_MINUS_TABLE)) for text in integer_texts.union(float_cells)
        } - {""}
        if len(marks) != 1:
            return cls(default_mark, is_certain=False, integers_have_decimals=False)
        mark = marks.pop()
        has_decimals = any(text.endswith(f"{mark}000") and _infer_decimal_mark(text) for text in integer_texts)
        return cls(mark, is_certain=True, integers_have_decimals=has_decimals)

    def normalize_number(self, text: str, *, is_integer: bool) -> str:
        """Return `text` with a decimal point and no thousands separators. Text that is not a number is unchanged."""
        if text.isdigit():
            return text
        text = text.translate(_ASCII_MINUS_TABLE)
        grouped_match, decimal_match = _GROUPED_PATTERN.fullmatch(text), _DECIMAL_PATTERN.fullmatch(text)
        if grouped_match and decimal_match:
            is_decimal = decimal_match[1] == self.decimal_mark
            # An integer is expected to be grouped, and a float to have decimals. The other reading needs evidence.
            if is_decimal == is_integer and not (self.integers_have_decimals if is_integer else self.is_certain):
                readings = f"{float(text.replace(',', '.')):g} or {text.replace(decimal_match[1], '')}"
                raise ValidationError(
                    f"{format_value(text)} could be {readings}; write it so that only one is possible"
                )
            grouped_match = None if is_decimal else grouped_match
        if grouped_match:
            text = text.replace(grouped_match[1], "")
        if grouped_match or decimal_match:
            text = text.replace(",", ".")
        return _normalize_integer(text) if is_integer else text


def _normalize_integer(text: str) -> str:
    """Rewrite an integer such as `90.000` or `1.25E+04` as plain digits. Return any other text unchanged."""
    if _SCIENTIFIC_PATTERN.fullmatch(text) and (number := Decimal(text)) == int(number):
        return str(int(number))
    return text.partition(".")[0] if re.fullmatch(r"[-+]?[0-9]+\.000", text) else text


def _infer_decimal_mark(text: str) -> str:
    """Return the decimal mark that `text` unambiguously implies, or an empty string."""
    grouped_match, decimal_match = _GROUPED_PATTERN.fullmatch(text), _DECIMAL_PATTERN.fullmatch(text)
    if grouped_match and not decimal_match:
        return grouped_match[2] or _OTHER_MARK.get(grouped_match[1], "")
    return decimal_match[1] if decimal_match and not grouped_match else ""
