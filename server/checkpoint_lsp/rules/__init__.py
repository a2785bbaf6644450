"""A Checkpoint and facts about its files, to findings with fixes. Pure."""
