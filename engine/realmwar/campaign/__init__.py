"""Movement, sieges, supply, economy, commanders, intelligence and computer-run realms.

Each phase takes a `CampaignTurnState` and returns a new one. As in the tables' columns, an `IntArray` with a singular
name (`unit`, `realm`, `region`, `commander`) holds row indices into the table with the plural name. A theatre is
`region * 2` on land and `region * 2 + 1` at sea. A tag is the hash of a key, and identifies a random stream.
"""
