"""Trees set against each other, and against the rows that came after them."""
