"""Secrets with no well-known shape, recognised by their label, their place in a command, or how random they look.

This is too unsure to be a finding, so it is only used to redact.
"""
