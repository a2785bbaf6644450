"""The judges, which hold each claim of a note against the work tree and git. They write nothing."""
