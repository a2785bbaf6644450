"""Private state as typed records, outside the work tree and outside git."""
