"""Sealing, resolving and storing turns; schedules, syncs, rollbacks and pruning."""
