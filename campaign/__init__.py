"""The stored state, orders and reports of a campaign."""
