"""The tactical model: builds the kernel's tables from a batch, runs the kernel, and collects its output."""
