"""Training on a table, validating the result, changing it by hand, and predicting with it."""
