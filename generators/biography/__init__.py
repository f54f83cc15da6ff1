"""Biographies from tables, by shrinking the table one sentence at a time."""
