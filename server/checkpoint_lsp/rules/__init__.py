"""The rules that word verdicts as findings with fixes, and the result of a whole check. Pure."""
