"""The Senders page: messages grouped by sender, domain or mailing list."""
