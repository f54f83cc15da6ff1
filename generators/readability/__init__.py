"""Text at a reading level, with chosen RST relations."""
