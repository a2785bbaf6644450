"""All access to the disk and to git."""
