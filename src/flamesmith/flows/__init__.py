"""Projects, and the Prefect flows that run them."""
