"""`checkpoint hook`, which an agent host runs at each event of a conversation."""
