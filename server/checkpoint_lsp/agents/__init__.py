"""The front ends for coding agents: hooks, the MCP server, and setting both up."""
