"""Mail accounts: their settings and folders, the copies of mail last seen in them, and the journal of moves."""
