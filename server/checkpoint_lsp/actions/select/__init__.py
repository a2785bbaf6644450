"""Listing the checkpoints, and choosing the one to read or write."""
