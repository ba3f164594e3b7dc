"""The compositor, which fuses flames into backgrounds and labels the result."""
