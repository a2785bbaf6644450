"""One snapshot of the work tree: its config, its files, and which of them are notes."""
