"""Checking a checkpoint, and recording the baselines that the check found."""
