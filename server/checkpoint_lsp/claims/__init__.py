"""What a checkpoint asserts about the repository: how each kind of claim is spotted, and how it is judged."""
