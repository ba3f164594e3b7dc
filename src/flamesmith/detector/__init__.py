"""A small fire detector, which measures what the scenes are worth."""
