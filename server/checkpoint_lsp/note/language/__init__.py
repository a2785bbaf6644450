"""Recognising headings, dates, statuses and other phrases as people write them."""
