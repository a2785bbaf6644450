"""Writing a new note, and editing an existing one in its own style."""
