"""The row loops of the learner, which Numba compiles."""
