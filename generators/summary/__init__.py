"""Summaries steered toward a topic."""
