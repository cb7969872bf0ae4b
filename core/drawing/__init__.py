"""Where nodes stand, which of them are shown, and their colours."""
