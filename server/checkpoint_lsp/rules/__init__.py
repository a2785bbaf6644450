"""The rules that turn verdicts into findings with fixes, and the result of a whole check. Pure."""
