"""Extracting what a note asserts about the repository. The judges in `claims/` test it."""
