"""Bytes to text, positions in a text, and the redaction of secrets. Nothing here knows what a note is."""
