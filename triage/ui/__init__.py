"""The window: a thin face on the inbox. Message text is only ever shown as plain text."""
