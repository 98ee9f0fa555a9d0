"""Outlook's files, whose items are sets of MAPI properties and not MIME."""
