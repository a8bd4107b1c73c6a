"""The records that the kernel works on. Each class describes one row of a NumPy record array.

A pair of fields `*_start` and `*_stop` is a half-open range of rows in another table. A name that ends in `_m` is in
metres, or in metres per minute for a speed.
"""
