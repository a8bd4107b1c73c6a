"""Bulk SQL, locks, rate limits, background jobs, and the base classes of the API and the admin."""
