"""Binary serialization of dataclasses, schemas and arrays, without pickle.

A blob is a format version byte and a Zstandard frame. The frame holds the length of a JSON header, the header, and the
raw array buffers that the header references. Dataclass fields are stored by name, so a field with a default can be
added without a new format version.
"""

import dataclasses
import itertools
import struct
import types
import typing
from collections.abc import Iterable
from typing import Any, TypeVar

import numpy as np
import orjson
import zstandard
from numpy.typing import NDArray

from realmwar.core.schema import Schema
from realmwar.core.table import to_object_array

BLOB_FORMAT_VERSION = 1
_HEADER_LENGTH = struct.Struct("<Q")

T = TypeVar("T")


def compress_payloads(payloads: Iterable[bytes], format_version: int) -> list[bytes]:
    """Return one blob per payload: the `format_version` byte, then the compressed payload."""
    compressor, version_byte = zstandard.ZstdCompressor(1), bytes([format_version])
    return [version_byte + compressor.compress(payload) for payload in payloads]


def decompress_blob(blob: bytes, format_version: int) -> bytes:
    """Return the payload of `blob`. Raise ValueError if its first byte is not `format_version`."""
    if blob[0] != format_version:
        raise ValueError(f"stored in format {blob[0]}, which this release of realmwar does not know")
    return zstandard.decompress(blob[1:])


def serialize_value(value: object) -> bytes:
    buffers: list[bytes] = []
    header = orjson.dumps([_encode_value(value, buffers), [len(buffer) for buffer in buffers]])
    return compress_payloads([b"".join([_HEADER_LENGTH.pack(len(header)), header, *buffers])], BLOB_FORMAT_VERSION)[0]


def deserialize_value(value_type: type[T], blob: bytes) -> T:
    payload = memoryview(decompress_blob(blob, BLOB_FORMAT_VERSION))
    header_end = _HEADER_LENGTH.size + _HEADER_LENGTH.unpack_from(payload)[0]
    encoded, buffer_lengths = orjson.loads(payload[_HEADER_LENGTH.size : header_end])
    offsets = np.cumsum([header_end, *buffer_lengths]).tolist()
    value: T = _decode_value(value_type, encoded, [payload[start:end] for start, end in itertools.pairwise(offsets)])
    return value


def _encode_value(value: Any, buffers: list[bytes]) -> Any:
    """Return a JSON-serializable form of `value`, and append its array data to `buffers`."""
    if isinstance(value, np.ndarray):
        return _encode_array(value, buffers)
    if dataclasses.is_dataclass(value):
        return {field.name: _encode_value(getattr(value, field.name), buffers) for field in dataclasses.fields(value)}
    return value.model_dump(mode="json") if isinstance(value, Schema) else value


def _encode_array(array: NDArray[Any], buffers: list[bytes]) -> dict[str, Any]:
    first_buffer = len(buffers)
    if array.dtype != np.object_:
        buffers.append(array.tobytes())
        return {"dtype": array.dtype.str, "shape": array.shape, "buffer": first_buffer}
    if len(array) and isinstance(array[0], bytes):
        buffers.extend(array.tolist())
        return {"buffers": [first_buffer, len(buffers)]}
    return {"values": array.tolist()}


def _decode_value(value_type: Any, encoded: Any, buffers: list[memoryview]) -> Any:
    """Invert `_encode_value`. A union `value_type` must have the form `X | None`."""
    if encoded is None:
        return None
    if isinstance(value_type, types.UnionType) or typing.get_origin(value_type) is typing.Union:
        value_type = typing.get_args(value_type)[0]
    # From NumPy 2.5 on, NDArray is a type alias, which `get_origin` returns unresolved.
    if typing.get_origin(value_type) in (np.ndarray, NDArray):
        return _decode_array(encoded, buffers)
    if isinstance(value_type, type) and dataclasses.is_dataclass(value_type):
        type_hints = typing.get_type_hints(value_type)
        return value_type(**{name: _decode_value(type_hints[name], value, buffers) for name, value in encoded.items()})
    if isinstance(value_type, type) and issubclass(value_type, Schema):
        return value_type.model_validate(encoded)
    return encoded


def _decode_array(encoded: dict[str, Any], buffers: list[memoryview]) -> NDArray[Any]:
    if "values" in encoded:
        return to_object_array(encoded["values"])
    if "buffers" in encoded:
        return to_object_array(map(bytes, buffers[slice(*encoded["buffers"])]))
    return np.frombuffer(buffers[encoded["buffer"]], encoded["dtype"]).reshape(encoded["shape"]).copy()
