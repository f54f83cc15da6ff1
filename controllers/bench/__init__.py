"""`steerlight bench`: speed and memory, as ratios from one run."""
