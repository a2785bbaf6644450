"""The commands, in modules that are loaded only when one of theirs runs."""
