"""The use cases, shared by every front end. Nothing else writes."""
