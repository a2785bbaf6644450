"""What the hosts' transcript readers share. They only read, and nothing of a transcript is stored."""
