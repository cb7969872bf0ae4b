"""The one holder of mutable state, with its history and its training."""
