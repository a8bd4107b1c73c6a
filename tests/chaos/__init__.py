"""Chaos tests: games on real PostgreSQL, Redis, workers and beats, with faults injected. See `__main__`."""
