"""Setting up an agent host with `init`, and examining the set-up with `doctor`."""
