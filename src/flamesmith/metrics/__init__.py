"""Measures of generated flames against real ones."""
