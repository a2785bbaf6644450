"""All that depends only on a note's text: its claims, and the findings about its words. Pure, and plain data."""
