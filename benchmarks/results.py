"""Benchmark results, and the timing of calls."""

import statistics
import time
from dataclasses import dataclass
from functools import cache

from benchmarks.baseline import measure_baseline_seconds

get_baseline_seconds = cache(measure_baseline_seconds)


@dataclass(frozen=True)
class BenchmarkResult:
    label: str
    measurement: str
    target: str = ""
    is_target_met: bool | None = None


def make_baseline_result(label, seconds, max_baselines=None, note=""):
    """Report `seconds` as a ratio to the storage baseline of the same run."""
    ratio = seconds / get_baseline_seconds()
    measurement = f"{ratio:.1f} baselines, {seconds:.2f} s" + (f" ({note})" if note else "")
    if max_baselines is None:
        return BenchmarkResult(label, measurement)
    return BenchmarkResult(label, measurement, f"{max_baselines} baselines", ratio <= max_baselines)


def make_millisecond_result(label, seconds, max_ms=None):
    measurement = f"{seconds * 1000:,.1f} ms, {seconds / get_baseline_seconds():.3f} baselines"
    if max_ms is None:
        return BenchmarkResult(label, measurement)
    return BenchmarkResult(label, measurement, f"{max_ms:,} ms", seconds * 1000 <= max_ms)


def time_call(function, *arguments, **options):
    start = time.perf_counter()
    function(*arguments, **options)
    return time.perf_counter() - start


def time_median_call(function, run_count=5):
    """Return the median seconds of `run_count` calls of `function`, after one warm-up call."""
    function()
    return statistics.median(time_call(function) for _ in range(run_count))
