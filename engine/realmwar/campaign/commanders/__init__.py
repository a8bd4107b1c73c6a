"""Appointments, the command of a side, and commanders' random events."""
