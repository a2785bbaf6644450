"""Creating, updating, archiving and deleting checkpoints."""
