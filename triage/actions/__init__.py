"""What a user does: import, label, review, browse, export. Each module acts on an `Engine`."""
