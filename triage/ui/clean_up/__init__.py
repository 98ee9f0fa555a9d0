"""Clean up: the last checks, and then acting on the verdicts."""
