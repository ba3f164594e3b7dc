"""Readers of labelled footage, one module a format."""
