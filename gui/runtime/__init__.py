"""Background jobs, garbage collection and preferences."""
