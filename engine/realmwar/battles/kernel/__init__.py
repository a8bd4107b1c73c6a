"""The inner loops of the tactical model; see docs/kernel.md. Only `enums` and `layout` can be imported without Numba.

The same code runs compiled and as plain Python, with the same results on any machine: it works in int64 and float64
and uses only + - * / and square roots, which are exactly rounded everywhere.

These parameters mean the same in every function. A function's docstring describes its others.

- `battle`: the battle that is being fought.
- `minute`: the current minute of that battle. Deployment is minute 0.
- `rules`: the numbers of the ruleset's `battle` section.
- `blocks`: all units of the battle. A block index is a row of this array.
- `roster`: the indices of the blocks that can be targeted, each army's sorted by x.
- `workspace`: the preallocated arrays, which include `blocks` and `roster`.
- `plans`: the tables of all plans in the batch.
- `block_of_slot`: the block index of each unit that a plan names, or NO_INDEX if it is not in the battle.
"""
