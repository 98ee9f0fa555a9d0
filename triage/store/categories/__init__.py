"""The user's own categories, and which messages the user, a file or a rule has put in them."""
