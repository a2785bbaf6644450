"""The agents' conversations: finding and reading them, and comparing what they did with the work tree."""
