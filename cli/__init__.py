"""The commands that need no database, and the terminal helpers of all commands. It imports no Django."""
