"""The typed library interface."""
