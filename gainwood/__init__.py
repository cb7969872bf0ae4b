"""Decision trees that you can read."""
