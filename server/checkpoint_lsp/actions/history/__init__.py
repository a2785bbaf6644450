"""The versions and snapshots in the store: writing them, reading them, and going back to one."""
