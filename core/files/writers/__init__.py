"""One module per table format; `core.files.writing` picks among them."""
