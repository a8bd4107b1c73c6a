"""The implementation of the public API. Import its names from `realmwar`."""
