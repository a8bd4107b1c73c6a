"""Relations, treaties, the attack and support tables, and side forming."""
