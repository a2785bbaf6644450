"""Parsing text into a `Checkpoint` with source spans. Any text gives a result."""
