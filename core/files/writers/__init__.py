"""One module per table format; `core.files.writing` lists them."""
