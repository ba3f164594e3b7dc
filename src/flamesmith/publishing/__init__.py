"""Publishing and pulling versioned releases."""
