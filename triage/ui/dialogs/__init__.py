"""Message boxes and dialogs."""
