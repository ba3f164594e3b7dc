"""The release: its manifest, its card and its exports."""
