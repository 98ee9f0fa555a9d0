"""The user's own categories in the window."""
