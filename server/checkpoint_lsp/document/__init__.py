"""Text to a Checkpoint with source spans, and back. Pure."""
