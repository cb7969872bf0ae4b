"""From a file to a grid of text, and from the grid to the table within it."""
