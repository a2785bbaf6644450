"""A checked checkpoint and what is known around it, to the text that a reader gets. Pure."""
