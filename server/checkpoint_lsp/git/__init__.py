"""Named queries of a git repository. No other package knows git's flags."""
