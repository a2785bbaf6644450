"""The rules that need nothing but a note's text."""
