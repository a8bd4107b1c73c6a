"""Timing the phases of a turn."""

import time


class Stopwatch:
    def __init__(self, initial_seconds: dict[str, float] | None = None) -> None:
        self.seconds = {"load": 0.0, "resolve": 0.0, "store": 0.0, "total": 0.0} | (initial_seconds or {})
        self._lap_start = time.perf_counter()

    def add_duration(self, phase: str, seconds: float) -> None:
        for name in (phase, "total"):
            self.seconds[name] = round(self.seconds[name] + seconds, 6)

    def record_lap(self, phase: str) -> dict[str, float]:
        """Add the time since the previous lap to `phase`, and return the seconds of all phases."""
        lap_start, self._lap_start = self._lap_start, time.perf_counter()
        self.add_duration(phase, self._lap_start - lap_start)
        return self.seconds
