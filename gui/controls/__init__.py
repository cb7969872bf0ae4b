"""Widgets, commands and dialogs that several views use."""
