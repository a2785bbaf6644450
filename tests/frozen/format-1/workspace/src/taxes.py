"""Tax rates by country."""

RATES = {"DE": "0.19", "FR": "0.20"}
# edited after the note
