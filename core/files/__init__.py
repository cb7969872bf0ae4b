"""Reading tables from files, data frames and the clipboard, and writing them."""
