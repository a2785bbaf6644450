"""The claim that a cited file, or a range of it, is as it was when its line was written."""
