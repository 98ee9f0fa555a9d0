"""The list of messages, with its search and order."""
