"""Deciding from its path and its content whether a file is a note."""
