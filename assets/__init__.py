"""Trained weights, word lists, styles and examples, found with `importlib.resources`."""
