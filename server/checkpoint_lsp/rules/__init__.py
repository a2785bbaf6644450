"""A checkpoint with its verdicts, to findings with fixes. Pure."""
