"""The kernel's records are filled by name, and its output buffers are checked for capacity."""

import numpy as np
import pytest

from realmwar.battles.kernel.layout.arrays import build_from_columns, build_from_rows
from realmwar.battles.kernel.layout.recording import RecordBufferOverflowError, RecordBuffers
from realmwar.battles.tactical import runner
from realmwar.battles.tactical.inputs import build_kernel_input
from tests.battles.armies import RULES
from tests.battles.digests import make_varied_batch

SENTINEL_BYTE = 0xA5


class ExampleRecord:
    men: int
    speed_m: float
    minute: int = 0
    target_index: int = -1


BUILDERS = {
    "columns": lambda fields: build_from_columns(ExampleRecord, 1, **fields),
    "rows": lambda fields: build_from_rows(ExampleRecord, [fields]),
}


@pytest.fixture(params=BUILDERS)
def build_record(request):
    return BUILDERS[request.param]


def test_fields_are_filled_by_name_in_any_order(build_record):
    assert build_record({"target_index": 4, "minute": 3, "speed_m": 2.5, "men": 1}).tolist() == [(1, 2.5, 3, 4)]


def test_omitted_field_takes_its_default(build_record):
    assert build_record({"speed_m": 2.5, "men": 1}).tolist() == [(1, 2.5, 0, -1)]


def test_missing_field_is_an_error(build_record):
    with pytest.raises(TypeError, match=r"ExampleRecord is missing the fields \['speed_m'\]"):
        build_record({"men": 1, "minute": 3, "target_index": 4})


def test_unknown_field_is_an_error(build_record):
    with pytest.raises(TypeError, match=r"ExampleRecord has no fields \['minutes'\]"):
        build_record({"men": 1, "speed_m": 2.5, "minutes": 3, "target_index": 4})


@pytest.mark.parametrize(("buffer_name", "stop_field"), [("entries", "entry_stop"), ("frames", "frame_stop")])
def test_full_buffer_raises_before_writing_past_its_end(buffer_name, stop_field):
    batch, chunk = make_varied_batch(3), slice(0, 3)
    kernel_input = build_kernel_input(batch, RULES)
    buffers = runner.allocate_record_buffers(*runner.compute_buffer_capacities(kernel_input, chunk, RULES.battle))
    runner.run_kernel(kernel_input, chunk, buffers)
    memory, row_count = getattr(buffers, buffer_name), kernel_input.battles[stop_field][-1]
    expected_bytes = memory[:row_count].tobytes()

    def run_with_capacity(capacity):
        """Give the kernel only the first `capacity` rows of `memory`, after filling all of it with a sentinel."""
        np.asarray(memory).view(np.uint8).fill(SENTINEL_BYTE)
        short_buffers = RecordBuffers(**buffers._asdict() | {buffer_name: memory[:capacity]})
        runner.run_kernel(build_kernel_input(batch, RULES), chunk, short_buffers)

    run_with_capacity(row_count)
    assert memory[:row_count].tobytes() == expected_bytes
    for capacity in (row_count - 1, row_count // 2, 1):
        with pytest.raises(RecordBufferOverflowError, match=f"RecordBuffers.{buffer_name}"):
            run_with_capacity(capacity)
        assert set(memory[capacity:].tobytes()) == {SENTINEL_BYTE}
