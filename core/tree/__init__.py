"""A decision tree without its table: its schema, questions and counts, and its rules."""
