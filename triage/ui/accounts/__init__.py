"""Mail accounts in the window. `commands.AccountCommands` is all that the rest of it needs."""
