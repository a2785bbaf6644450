"""What agents do in a conversation: shell commands, test runs, and appending them to the journal."""
