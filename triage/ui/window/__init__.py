"""The main window: its frame, and the commands that it routes to the pages."""
