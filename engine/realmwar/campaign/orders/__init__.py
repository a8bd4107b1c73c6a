"""Campaign orders: their schemas, validation and execution."""
