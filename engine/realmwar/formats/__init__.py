"""World files, CSV directories, battle files, order sheets and the shipped worlds."""
