"""When a note and each of its lines were written, and what git has recorded since."""
