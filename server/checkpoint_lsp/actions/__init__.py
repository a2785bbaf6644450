"""The use cases, shared by the command line, the language server and the agent front ends."""
