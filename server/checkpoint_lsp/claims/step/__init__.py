"""The claim that a step is still to do, or that a blocker still stands."""
