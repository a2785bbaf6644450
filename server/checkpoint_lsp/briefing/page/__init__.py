"""The editor's page: a tree of elements with no budget, in which a note's words are only ever text."""
