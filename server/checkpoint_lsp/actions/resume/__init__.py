"""Gathering what a briefing or a list of checkpoints needs."""
