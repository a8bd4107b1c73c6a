"""How to call each operation, and who may. See `tests.api.scenario`."""
