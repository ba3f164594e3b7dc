"""Making a project folder and keeping it tied to this installation."""
